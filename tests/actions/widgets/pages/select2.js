import $ from "jquery";
import select2 from "select2";
import "select2/dist/css/select2.css";

select2(window, $);
const towns = [...Array.from({ length: 40 }, (_, number) => `Town ${number}`), "York"];
const options = towns.map((town) => `<option>${town}`).join("");
$("#widget").html(`<p><label for=city>City</label> <select id=city>${options}</select>
  <p><label for=stops>Stops</label> <select id=stops multiple>${options}</select>`);
$("select").select2({ width: "300px" });
