import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";

document.querySelector("#widget").innerHTML = "<label>Arrival <input id=arrival></label>";
window.picker = flatpickr("#arrival", { defaultDate: "2031-03-10" });
