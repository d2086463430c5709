"use strict";
// The report's data, and its plots. A result is known everywhere by its position in the data.

const DATA = JSON.parse(document.getElementById("data").textContent);
const MAX_POINTS = 2500; // more would make typing in the search box lag
const COLOURS = [[0, "#f2c14e"], [0.45, "#3aa6a0"], [1, "#1b2f6b"]];
const FONT = { family: getComputedStyle(document.body).fontFamily, size: 12, color: "#1c2733" };
const PLOT_CONFIG = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
};

const count = (number) => number.toLocaleString("en");
const isFiniteValue = (value) => Math.abs(value) < Number.MAX_VALUE;

// Plotly reads a few tags in its labels, so names must not look like any.
const plotText = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

// Strings among the children become text nodes, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function caption(id, title, remark) {
  document.getElementById(id).replaceChildren(title, element("small", {}, remark));
}

function resultText(row, gap = " ") {
  const items = DATA.items[row].join(`${gap}& `);
  return DATA.consequents ? `${items}${gap}→ ${DATA.consequents[row]}` : items;
}

function hoverText(row) {
  const measures = DATA.plotted.map((name) => DATA.columns[name]);
  const figures = measures.map((column) => `${column.heading} ${column.texts[row]}`).join(", ");
  return `<b>${plotText(resultText(row, "\n")).replaceAll("\n", "<br>")}</b><br>${figures}`;
}

// Points that stand for results: one colour scale, one hover label, and a position for clicks.
function resultPoints(rows, x, y, marker) {
  const { values } = DATA.columns[DATA.plotted[2]];
  const sorted = values.filter(isFiniteValue).sort((a, b) => a - b);
  return {
    x, y,
    mode: "markers",
    customdata: rows,
    hovertext: rows.map(hoverText),
    hoverinfo: "text",
    hoverlabel: { bgcolor: "#fff", align: "left", font: FONT },
    marker: {
      color: rows.map((row) => values[row]),
      colorscale: COLOURS,
      cmin: sorted[0],
      cmax: sorted[Math.ceil(0.98 * (sorted.length - 1))], // one outlier would flatten the rest
      line: { color: "#fff", width: 0.5 },
      ...marker,
    },
  };
}

function drawScatter(matching) {
  const [x, y, colour] = DATA.plotted.map((name) => DATA.columns[name]);
  const drawable = matching.filter((row) => [x, y].every((c) => isFiniteValue(c.values[row])));
  const rows = drawable.slice(0, MAX_POINTS).reverse(); // the first are drawn last, on top
  const part = drawable.length > MAX_POINTS ? `The first ${count(MAX_POINTS)}` : "The";
  const title = `${y.heading} against ${x.heading}`;
  caption("scatter-caption", title[0].toUpperCase() + title.slice(1),
    `${part} ${DATA.noun} in the table, coloured by ${colour.heading}.`);
  const points = resultPoints(rows, ...[x, y].map((c) => rows.map((row) => c.values[row])), {
    size: rows.length > 500 ? 6 : 10,
    opacity: 0.9,
    colorbar: { title: { text: colour.heading, side: "right" }, thickness: 10, outlinewidth: 0 },
  });
  const axis = (column) =>
    ({ title: { text: column.heading, standoff: 8 }, gridcolor: "#edf0f3", zeroline: false, automargin: true });
  const layout = { xaxis: axis(x), yaxis: axis(y), font: FONT, margin: { l: 60, r: 0, t: 24, b: 50 } };
  return Plotly.react("scatter", [points], layout, PLOT_CONFIG);
}

// The product of a set's ranks, as one box for each class.
function drawBoxes(target, boxes) {
  const traces = boxes.map(({ name, rows, mean, quantiles }, k) => {
    const [lowerfence, q1, median, q3, upperfence] = quantiles.map((value) => [value]);
    return {
      type: "box", orientation: "h", y: [`${plotText(name)} (${count(rows)} rows) `], name: "",
      lowerfence, q1, median, q3, upperfence, mean: [mean],
      marker: { color: ["#14607f", "#c2780a"][k % 2] },
    };
  });
  const xaxis = { title: { text: "product of the features' ranks (dashed: mean)" }, zeroline: false };
  const layout = {
    xaxis, yaxis: { type: "category", automargin: true }, font: FONT, showlegend: false,
    margin: { l: 10, r: 10, t: 10, b: 45 }, paper_bgcolor: "#fafcfd", plot_bgcolor: "#fafcfd",
  };
  return Plotly.newPlot(target, traces, layout, { ...PLOT_CONFIG, displayModeBar: false });
}
