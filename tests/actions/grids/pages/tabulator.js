import { TabulatorFull } from "tabulator-tables";
import "tabulator-tables/dist/css/tabulator.css";

const { columns, rows, options } = JSON.parse(document.querySelector("#data").textContent);
window.grid = new TabulatorFull("#widget", {
  height: 400,
  columns: columns.map((title, at) => ({ title, field: `c${at}`, width: 150 })),
  data: rows.map((row) => Object.fromEntries(row.map((cell, at) => [`c${at}`, cell]))),
  ...options,
});
