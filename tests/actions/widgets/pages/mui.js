import * as Mui from "@mui/material";
import * as Radix from "@radix-ui/react-select";
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

const sizes = ["Small", "Medium", "Large"];

function Form() {
  const [form, setForm] = useState({ size: "", extras: [], town: null, fruit: "", alerts: false });
  window.form = form;
  const set = (key, value) => setForm({ ...form, [key]: value });
  const select = (key, label, options, multiple) =>
    h(
      Mui.TextField,
      {
        select: true,
        label,
        value: form[key],
        slotProps: { select: { multiple } },
        onChange: (event) => set(key, event.target.value),
      },
      options.map((each) => h(Mui.MenuItem, { key: each, value: each }, each)),
    );
  const fruits = ["Apple", "Pear"].map((each) =>
    h(Radix.Item, { key: each, value: each }, h(Radix.ItemText, null, each)),
  );
  return h(
    Mui.Stack,
    { spacing: 2 },
    select("size", "Size", sizes, false),
    select("extras", "Extras", ["Bag", "Card", "Bow"], true),
    h(Mui.Autocomplete, {
      options: ["Leeds", "York"],
      onChange: (_, town) => set("town", town),
      renderInput: (given) => h(Mui.TextField, { ...given, label: "Town" }),
    }),
    h(Mui.FormControlLabel, { label: "Alerts", control: h(Mui.Switch, { onChange: (_, on) => set("alerts", on) }) }),
    h("span", null, "Fruit"),
    h(
      Radix.Root,
      { onValueChange: (fruit) => set("fruit", fruit) },
      h(Radix.Trigger, null, h(Radix.Value, { placeholder: "Pick one" })),
      h(Radix.Portal, null, h(Radix.Content, { style: { background: "white" } }, h(Radix.Viewport, null, fruits))),
    ),
  );
}

createRoot(document.querySelector("#widget")).render(h(Form));
