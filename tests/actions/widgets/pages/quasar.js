import { QCheckbox, QInput, QRadio, QSelect, QSlider, QToggle, Quasar } from "quasar";
import "quasar/dist/quasar.css";
import { createApp, h, reactive } from "vue";

const towns = [...Array.from({ length: 200 }, (_, number) => `Town ${number}`), "York"];
const form = reactive({ name: "", city: null, tags: [], depot: null, active: false, vip: false, plan: "", stars: 3 });
const depots = reactive({ shown: towns });
window.form = form;

const bound = (widget, key, settings) =>
  h(widget, { modelValue: form[key], "onUpdate:modelValue": (value) => (form[key] = value), ...settings });
const onFilter = (text, update) => update(() => (depots.shown = towns.filter((town) => town.includes(text))));

createApp(() => [
  bound(QInput, "name", { label: "Name" }),
  bound(QSelect, "city", { label: "City", options: towns }),
  bound(QSelect, "tags", { label: "Tags", options: ["New", "Late", "Key"], multiple: true }),
  bound(QSelect, "depot", { label: "Depot", options: depots.shown, useInput: true, inputDebounce: 0, onFilter }),
  h(QSelect, { label: "Locked", options: ["Open", "Shut"], modelValue: "Shut" }),
  bound(QToggle, "active", { label: "Active" }),
  bound(QCheckbox, "vip", { label: "VIP" }),
  bound(QRadio, "plan", { label: "Yearly", val: "yearly" }),
  h(QToggle, { label: "Stuck", modelValue: false }),
  h("div", "Stars"),
  bound(QSlider, "stars", { min: 1, max: 5 }),
])
  .use(Quasar)
  .mount("#widget");
