import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";

const optionsOf = (labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const cities = optionsOf([...Array.from({ length: 40 }, (_, number) => `Town ${number}`), "York"]);
window.chosen = {};

function field(label, options, settings) {
  const onChange = (value) => (window.chosen[label] = [value].flat().map((each) => each.value));
  return h(
    "div",
    null,
    h("label", { htmlFor: label }, label),
    h(Select, { inputId: label, options, onChange, ...settings }),
  );
}

createRoot(document.querySelector("#widget")).render(
  h(
    "form",
    null,
    field("City", cities),
    field("Toppings", optionsOf(["Olives", "Basil", "Capers"]), { isMulti: true }),
    field("Size", optionsOf(["Small", "Large"]), { isSearchable: false }),
  ),
);
