import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { List } from "react-window";

const { rows } = JSON.parse(document.querySelector("#data").textContent);

// With no ARIA, so that only its place tells a row from an equal one.
function Row({ index, style }) {
  const [code, name, action] = rows[index];
  const onClick = () => (document.title = `Opened ${code}`);
  return createElement(
    "div",
    { style: { ...style, display: "flex", gap: 20 } },
    createElement("div", { className: "code" }, code),
    createElement("div", { className: "name" }, name),
    createElement("button", { type: "button", className: "action", onClick }, action),
  );
}

createRoot(document.querySelector("#widget")).render(
  createElement(List, { rowComponent: Row, rowCount: rows.length, rowHeight: 30, rowProps: {} }),
);
