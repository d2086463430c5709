"use strict";
// The table, whose search and order the charts follow. On a screen, the document holds one page of it.

const PAGE_ROWS = 25;
const PAPER_WIDTH = 700; // A4, the narrower, less its margins
const ALL_ROWS = DATA.items.map((_, row) => row);
const RANK = { heading: "#", values: ALL_ROWS };
const LABEL = { heading: DATA.noun, isText: true, texts: ALL_ROWS.map((row) => resultText(row)) };
const MEASURES = DATA.shown.map((name) => DATA.withInterval.includes(name)
  ? { ...DATA.columns[name], heading: `${DATA.columns[name].heading} (${DATA.level})` }
  : { ...DATA.columns[name], intervals: null });
const COLUMNS = [RANK, LABEL, ...MEASURES];
const view = { rows: ALL_ROWS, sortedBy: RANK, ascending: true, page: 0, open: new Set(), onPaper: false };

const isSelecting = () => !getSelection().isCollapsed;

// Notes how many characters a table's figures take, for `stackIfNarrow`.
function fitted(table, columns) {
  const longest = (texts) => texts.reduce((most, text) => Math.max(most, text.length), 0);
  table.characters = columns.reduce((sum, { heading, texts, intervals }) => sum + 3
    + Math.max(longest(heading.split(" ")), Math.min(longest(texts), 40) + longest(intervals ?? [])), 0);
  stackIfNarrow(table);
  return table;
}

function stackIfNarrow(table) {
  const room = view.onPaper ? PAPER_WIDTH / 6.4 : (document.body.clientWidth - 80) / 8.4;
  table.classList.toggle("stacked", room - table.characters < 32);
}

function compareRows(a, b) {
  const keys = view.sortedBy.values ?? view.sortedBy.texts;
  return ((keys[a] > keys[b]) - (keys[a] < keys[b])) * (view.ascending ? 1 : -1);
}

function sortBy(column) {
  const smallestFirst = column === RANK || column.isText || column.heading.match(/^p[- ]/);
  view.ascending = column === view.sortedBy ? !view.ascending : Boolean(smallestFirst);
  view.sortedBy = column;
  refresh();
}

function refresh() {
  const query = byId("search").value.trim();
  view.rows = matchingRows(ALL_ROWS, query).sort(compareRows);
  view.page = 0;
  const more = DATA.total > ALL_ROWS.length ? ` (the first of ${count(DATA.total)} found)` : "";
  byId("matches").replaceChildren(...isolated(
    `${count(view.rows.length)} of ${count(ALL_ROWS.length)} ${NOUNS}${more}${query && ` match “${query}”`}`));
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
  view.open.add(row);
  view.page = Math.max(0, Math.floor(view.rows.indexOf(row) / PAGE_ROWS));
  drawTable();
  byId(`result-${row}`)?.scrollIntoView({ block: "center", behavior: "smooth" });
}

// The buttons stay under the pointer, with the new page's first row below them.
function turnPage(step) {
  view.page += step;
  drawTable();
  if (byId("listing").getBoundingClientRect().top < 0) byId("listing").scrollIntoView();
}

function drawTable() {
  const { tHead, tBodies: [body] } = byId("results");
  body.querySelectorAll(".by-class").forEach((plot) => Plotly.purge(plot));
  tHead.querySelectorAll("th").forEach((cell, k) => {
    const order = view.ascending ? "ascending" : "descending";
    cell.setAttribute("aria-sort", COLUMNS[k] === view.sortedBy ? order : "none");
  });
  const rows = view.onPaper ? view.rows : view.rows.slice(view.page * PAGE_ROWS, (view.page + 1) * PAGE_ROWS);
  body.replaceChildren(...rows.map(resultLine));
  rows.filter((row) => view.open.has(row)).forEach((row) => setOpen(row, true));
  const pages = Math.max(1, Math.ceil(view.rows.length / PAGE_ROWS));
  byId("listing").classList.toggle("paged", pages > 1);
  byId("page").textContent = `Page ${count(view.page + 1)} of ${count(pages)}`;
  byId("previous").disabled = view.page === 0;
  byId("next").disabled = view.page === pages - 1;
}

// The style sheet shows the heading where the table's own are out of sight.
function headedCell(tag, column, ...children) {
  const cell = element(tag, { className: column.isText ? "text" : "" }, ...children);
  cell.dataset.heading = column.heading;
  return cell;
}

function resultCells(listing, measures, row) {
  return [
    element("td", { className: "rank" }, count(row + 1)),
    element("td", { className: "text label" }, ...resultChips(listing, row)),
    ...measures.map((column) => headedCell("td", column, ...withInterval(column, row))),
  ];
}

function resultLine(row) {
  const toggle = () => setOpen(row, !view.open.has(row));
  return element("tr", {
    id: `result-${row}`, className: isRejected(row) ? "result rejected" : "result",
    tabIndex: 0, ariaExpanded: "false",
    onclick: () => { if (!isSelecting()) toggle(); },
    onkeydown: (event) => { if (event.key === "Enter") toggle(); },
  }, ...resultCells(DATA, MEASURES, row));
}

// Other rows stay as they are, so that nothing above this one moves.
function setOpen(row, isOpen) {
  const line = byId(`result-${row}`);
  line.ariaExpanded = isOpen;
  if (isOpen) {
    const cell = element("td", { className: "text", colSpan: COLUMNS.length });
    view.open.add(row);
    line.after(element("tr", { className: "detail" }, cell));
    showDetails(cell, row);
  } else {
    view.open.delete(row);
    line.nextSibling.querySelectorAll(".by-class").forEach((plot) => Plotly.purge(plot));
    line.nextSibling.remove();
  }
}
