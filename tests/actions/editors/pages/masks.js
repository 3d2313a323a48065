import AutoNumeric from "autonumeric";
import IMask from "imask";
import Inputmask from "inputmask";
import { createElement, useState } from "react";
import { createRoot } from "react-dom/client";

const field = (name) => {
  document.querySelector("#editor").insertAdjacentHTML("beforeend", `<p><input aria-label="${name}"></p>`);
  return document.querySelector(`[aria-label="${name}"]`);
};
const inputmask = (name, options) => {
  const mask = new Inputmask(options).mask(field(name));
  return () => mask.unmaskedvalue();
};
const imask = (name, options) => {
  const mask = IMask(field(name), options);
  return () => mask.unmaskedValue;
};
const fee = new AutoNumeric(field("Fee"), 12.5, { currencySymbol: "$" });
const values = {
  Fee: () => fee.getNumericString(),
  Phone: inputmask("Phone", { mask: "(999) 999-9999" }),
  Price: inputmask("Price", { alias: "currency", prefix: "$ " }),
  Day: inputmask("Day", { alias: "datetime", inputFormat: "dd/mm/yyyy", outputFormat: "yyyy-mm-dd" }),
  Mobile: imask("Mobile", { mask: "+1 (000) 000-0000", lazy: false }),
  Sum: imask("Sum", { mask: Number, thousandsSeparator: ",", radix: ".", padFractionalZeros: true, min: 0 }),
};

function Controlled({ name, clean, delay = 0 }) {
  const [value, setValue] = useState("OLD");
  values[name] = () => value;
  const onChange = ({ target: { value: typed } }) =>
    delay ? setTimeout(setValue, delay, clean(typed)) : setValue(clean(typed));
  return createElement("input", { "aria-label": name, value, onChange });
}
createRoot(document.querySelector("#editor").appendChild(document.createElement("div"))).render([
  createElement(Controlled, { key: 1, name: "Code", clean: (text) => text.toUpperCase() }),
  createElement(Controlled, { key: 2, name: "Count", clean: (text) => text.replace(/\D/g, "") }),
  createElement(Controlled, { key: 3, name: "Slow", clean: (text) => text, delay: 50 }),
]);
window.held = (name) => values[name]();
