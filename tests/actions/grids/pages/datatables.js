import DataTable from "datatables.net-dt";
import "datatables.net-dt/css/dataTables.dataTables.css";

const { columns, options } = JSON.parse(document.querySelector("#data").textContent);
const table = document.querySelector("#widget").appendChild(document.createElement("table"));
window.grid = new DataTable(table, {
  columns: columns.map((title) => ({ title })),
  serverSide: true,
  ajax: { url: "/rows", type: "POST" },
  ...options,
});
