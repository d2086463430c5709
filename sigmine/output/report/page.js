"use strict";
// Fills the page in, and lays it out afresh for paper.

const stackTables = () => document.querySelectorAll(".results").forEach(stackIfNarrow);

// Paper gets every row that matches, and the charts scaled to its width.
function setOnPaper(onPaper) {
  view.onPaper = onPaper;
  drawTable();
  stackTables();
  for (const svg of document.querySelectorAll(".main-svg")) {
    if (onPaper) svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    else svg.removeAttribute("viewBox");
  }
}

for (const text of document.querySelectorAll("h1 span, #summary p, #settings dd")) {
  text.replaceChildren(...isolated(text.textContent));
}
byId("leads").append(...DATA.leads.map(leadLine));
byId("restatements").hidden = !DATA.restatements.length;
byId("restatements").lastElementChild.append(...DATA.restatements.map((names) =>
  element("li", {}, ...names.flatMap((name) => [" ", chip(name)]))));

if (ALL_ROWS.length) {
  document.querySelector("main").hidden = false;
  fitted(byId("results"), MEASURES).tHead.append(element("tr", {}, ...COLUMNS.map((column) =>
    headedCell("th", column, element("button", { onclick: () => sortBy(column) }, column.heading)))));
  byId("search").placeholder = DATA.consequents ? "Search items; “-> item” for a consequent" : "Search";
  byId("search").oninput = refresh;
  byId("previous").onclick = () => turnPage(-1);
  byId("next").onclick = () => turnPage(1);
  addEventListener("beforeprint", () => setOnPaper(true));
  addEventListener("afterprint", () => setOnPaper(false));
  addEventListener("resize", stackTables);
  refresh();
}
