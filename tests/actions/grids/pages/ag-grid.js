import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const { columns, rows, options } = JSON.parse(document.querySelector("#data").textContent);

function openButton({ data }) {
  const button = Object.assign(document.createElement("button"), { textContent: data?.at(-1) ?? "" });
  button.onclick = () => (document.title = `Opened ${data[0]}`);
  return button;
}

const columnDefs = columns.map((headerName, at) => ({
  headerName,
  valueGetter: ({ data }) => data?.[at],
  width: 150,
  filter: true,
  floatingFilter: true,
  ...(at === 0 && { pinned: "left" }),
  ...(at === columns.length - 1 && { pinned: "right", cellRenderer: openButton }),
}));

async function getRows({ startRow, endRow, successCallback }) {
  const body = JSON.stringify({ startRow, endRow, sortModel: [], filterModel: {} });
  const block = await (await fetch("/rows", { method: "POST", body })).json();
  successCallback(block, block.length < endRow - startRow ? startRow + block.length : -1);
}

const source = options.rowModelType ? { datasource: { getRows } } : { rowData: rows };
window.grid = createGrid(document.querySelector("#widget"), { columnDefs, ...source, ...options });
