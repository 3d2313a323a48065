import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const widget = document.querySelector("#widget");
widget.style.height = "320px";
window.grid = createGrid(widget, {
  columnDefs: [{ field: "part" }, { field: "note", editable: true }, { field: "stock", editable: true }],
  rowData: Array.from({ length: 500 }, (_, row) => ({
    part: `Part ${row}`,
    note: "",
    stock: 1000 + ((row * 7) % 500),
  })),
});
