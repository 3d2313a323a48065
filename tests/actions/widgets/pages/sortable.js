import Sortable from "sortablejs";

const rows = (words, grip) =>
  words.map((word) => `<li style="padding:12px;border:1px solid">${grip}<span>${word}</span></li>`).join("");
document.querySelector("#widget").innerHTML = `<ul id=plain>${rows(["Wash", "Dry", "Fold", "Iron", "Pack"], "")}</ul>
  <ul id=gripped>${rows(["North", "East", "South", "West"], "<b class=grip style=cursor:move>☰ </b>")}</ul>`;
Sortable.create(document.querySelector("#plain"), { animation: 150 });
Sortable.create(document.querySelector("#gripped"), { handle: ".grip", forceFallback: true });
window.order = (list) => [...list.querySelectorAll("span")].map((each) => each.textContent).join(" ");
