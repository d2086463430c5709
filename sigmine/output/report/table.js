"use strict";
// The table, whose search and order the charts follow. Only one page of it is ever in the document.

const PAGE_ROWS = 25;
const ALL_ROWS = DATA.items.map((_, row) => row);
const RANK = { heading: "#", values: ALL_ROWS, texts: ALL_ROWS.map((row) => count(row + 1)) };
const LABEL = { heading: DATA.noun.slice(0, -1), texts: ALL_ROWS.map((row) => resultText(row)) };
const COLUMNS = [RANK, LABEL, ...DATA.shown.map((name) => DATA.columns[name])];
const byId = (id) => document.getElementById(id);
const view = { rows: ALL_ROWS, sortedBy: RANK, ascending: true, page: 0, open: null };

// Every word must occur. Words after "->" must be in the consequent, and those before it must not.
function matchingRows(query) {
  const [left, right] = query.toLowerCase().split(/->|→/).map((side) => side.match(/[^\s&]+/g) ?? []);
  const holds = (text, words) => words.every((word) => text.toLowerCase().includes(word));
  return ALL_ROWS.filter((row) => right && DATA.consequents
    ? holds(DATA.items[row].join(" "), left) && holds(DATA.consequents[row], right)
    : holds(LABEL.texts[row], left));
}

function compareRows(a, b) {
  const keys = view.sortedBy.values ?? view.sortedBy.texts;
  return ((keys[a] > keys[b]) - (keys[a] < keys[b])) * (view.ascending ? 1 : -1);
}

function sortBy(column) {
  const smallestFirst = column === RANK || !column.values || column.heading.match(/^p[- ]/);
  view.ascending = column === view.sortedBy ? !view.ascending : Boolean(smallestFirst);
  view.sortedBy = column;
  refresh();
}

function refresh() {
  view.rows = matchingRows(byId("search").value).sort(compareRows);
  view.page = 0;
  const more = DATA.total > ALL_ROWS.length ? ` (the first of ${count(DATA.total)} found)` : "";
  byId("matches").textContent =
    `${count(view.rows.length)} of ${count(ALL_ROWS.length)} ${DATA.noun}${more}`;
  drawTable();
  // The table answers at once; the charts wait for a pause in the typing.
  clearTimeout(view.timer);
  view.timer = setTimeout(drawCharts, 150);
}

async function drawCharts() {
  for (const plot of await Promise.all([drawScatter(view.rows), drawNetwork(view.rows)])) {
    plot.removeAllListeners("plotly_click");
    plot.on("plotly_click", ({ points }) => reveal(points[0].customdata));
  }
}

function reveal(row) {
  view.open = row;
  view.page = Math.max(0, Math.floor(view.rows.indexOf(row) / PAGE_ROWS));
  drawTable();
  document.querySelector("tr.detail")?.scrollIntoView({ block: "center", behavior: "smooth" });
}

function drawTable() {
  document.querySelectorAll(".by-class").forEach((plot) => Plotly.purge(plot));
  byId("results").tHead.querySelectorAll("th").forEach((cell, k) => {
    const order = view.ascending ? "ascending" : "descending";
    cell.setAttribute("aria-sort", COLUMNS[k] === view.sortedBy ? order : "none");
  });
  const rows = view.rows.slice(view.page * PAGE_ROWS, (view.page + 1) * PAGE_ROWS);
  const lines = rows.flatMap((row) => [resultLine(row), ...(row === view.open ? [detailLine(row)] : [])]);
  byId("results").tBodies[0].replaceChildren(...lines);
  document.querySelectorAll(".by-class").forEach((at) => drawBoxes(at, DATA.details[view.open].boxes));
  const pages = Math.max(1, Math.ceil(view.rows.length / PAGE_ROWS));
  byId("page").textContent = `Page ${count(view.page + 1)} of ${count(pages)}`;
  byId("previous").disabled = view.page === 0;
  byId("next").disabled = view.page === pages - 1;
}

function labelParts(row) {
  const chip = (name, kind = "") => element("bdi", { className: `item ${kind}` }, name);
  const parts = DATA.items[row].flatMap((name) => [" & ", chip(name)]).slice(1);
  return DATA.consequents ? [...parts, " →\u00a0", chip(DATA.consequents[row], "consequent")] : parts;
}

function resultLine(row) {
  const toggle = () => {
    view.open = view.open === row ? null : row;
    drawTable();
    byId(`result-${row}`).focus({ preventScroll: true });
  };
  const cells = COLUMNS.map((column) => element("td", { className: column.values ? "" : "text" },
    ...(column === LABEL ? labelParts(row) : [column.texts[row]])));
  const line = element("tr", { id: `result-${row}`, className: "result", tabIndex: 0 }, ...cells);
  line.setAttribute("aria-expanded", row === view.open);
  line.onclick = toggle;
  line.onkeydown = (event) => { if (event.key === "Enter") toggle(); };
  return line;
}

function testTable([title, labels, [a, b, c, d], p]) {
  const line = (tag, label, ...cells) => element("tr", {},
    element("th", { className: "text" }, label), ...cells.map((text) => element(tag, {}, text)));
  const counts = (label, yes, no) => line("td", label, count(yes), count(no),
    yes + no ? `${((100 * yes) / (yes + no)).toFixed(1)}%` : "-");
  return element("table", {}, element("caption", {}, p ? `${title}: p\u00a0=\u00a0${p}` : title),
    line("th", "consequent:", "yes", "no", "share"), counts(labels[0], a, b), counts(labels[1], c, d));
}

function detailLine(row) {
  const { remark, tables = [], boxes } = DATA.details[row];
  const measures = Object.values(DATA.columns).flatMap(({ heading, texts }) =>
    [element("dt", {}, heading), element("dd", {}, texts[row])]);
  const evidence = element("div", { className: "tests" },
    ...(remark ? [element("p", {}, remark)] : []),
    ...tables.map(testTable),
    ...(boxes ? [element("div", { className: "by-class" })] : []));
  const panel = element("div", { className: "panel" }, element("dl", {}, ...measures), evidence);
  return element("tr", { className: "detail" },
    element("td", { className: "text", colSpan: COLUMNS.length }, panel));
}

if (ALL_ROWS.length) {
  document.querySelector("main").hidden = false;
  byId("results").tHead.append(element("tr", {}, ...COLUMNS.map((column) =>
    element("th", { className: column.values ? "" : "text" },
      element("button", { onclick: () => sortBy(column) }, column.heading)))));
  byId("search").placeholder = DATA.consequents ? "Search items; “-> item” for a consequent" : "Search";
  byId("search").oninput = refresh;
  byId("previous").onclick = () => { view.page--; drawTable(); };
  byId("next").onclick = () => { view.page++; drawTable(); };
  refresh();
}
