"use strict";
// The scatter plot and the box plot. The style sheet colours their text and their grids.

const MAX_POINTS = 2500; // more would make typing in the search box lag
const COLOURS = [[0, "#f2c14e"], [0.45, "#3aa6a0"], [1, "#5a4fcf"]];
const GREY = "#8794a0";
const FONT = { family: getComputedStyle(document.body).fontFamily, size: 12 };
const LAYOUT = {
  font: FONT, showlegend: false, paper_bgcolor: "#0000", plot_bgcolor: "#0000",
  modebar: { bgcolor: "#0000", color: GREY, activecolor: "#3aa6a0" },
  dragmode: navigator.maxTouchPoints ? false : "zoom", // a swipe must scroll the page
};
const PLOT_CONFIG = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
};

const isFiniteValue = (value) => Math.abs(value) < Number.MAX_VALUE;

function caption(id, title, remark, rows) {
  const crosses = rows.some(isRejected) ? " Grey crosses were rejected." : "";
  byId(id).replaceChildren(title, element("small", {}, remark + crosses));
}

const hoverText = remembered((row) => {
  const measures = DATA.plotted.map((name) => DATA.columns[name]);
  const figures = measures.map((column) => `${column.heading} ${column.texts[row]}`).join(", ");
  const lines = resultText(row, "\n").replace(/(.{40,60}) (?=.{10})/g, "$1\n");
  return `<b>${plotText(lines)}</b><br>${isRejected(row) ? "rejected: " : ""}${figures}`;
});

const SHADES = DATA.columns[DATA.plotted[2]].values;
const SORTED_SHADES = Float64Array.from(SHADES.filter((v, row) => isFiniteValue(v) && !isRejected(row))).sort();

// Points that stand for results: the rejected ones, and above them the others.
function resultPoints(rows, x, y, marker) {
  const trace = (some, style) => ({
    x: some.map(x), y: some.map(y),
    mode: "markers",
    customdata: some,
    hovertext: some.map(hoverText),
    hoverinfo: "text",
    hoverlabel: { align: "left", font: FONT },
    marker: style,
  });
  const standing = rows.filter((row) => !isRejected(row));
  return [
    trace(rows.filter(isRejected), { symbol: "x-thin", size: 0.7 * marker.size, line: { color: GREY, width: 1.5 } }),
    trace(standing, {
      color: standing.map((row) => SHADES[row]),
      colorscale: COLOURS,
      cmin: SORTED_SHADES[0],
      cmax: SORTED_SHADES[Math.ceil(0.98 * (SORTED_SHADES.length - 1))], // an outlier would flatten the rest
      line: { color: "#fff", width: 0.5 },
      ...marker,
    }),
  ].filter(({ x }) => x.length);
}

function drawScatter(matching) {
  const [x, y, colour] = DATA.plotted.map((name) => DATA.columns[name]);
  const drawable = matching.filter((row) => [x, y].every((c) => isFiniteValue(c.values[row])));
  const rows = drawable.slice(0, MAX_POINTS).reverse(); // the first are drawn last, on top
  const part = drawable.length > MAX_POINTS ? `The first ${count(MAX_POINTS)}` : "The";
  const title = `${y.heading} against ${x.heading}`;
  caption("scatter-caption", title[0].toUpperCase() + title.slice(1),
    `${part} ${NOUNS} in the table, coloured by ${colour.heading}.`, rows);
  const points = resultPoints(rows, (row) => x.values[row], (row) => y.values[row], {
    size: rows.length > 500 ? 6 : 10,
    opacity: 0.9,
    colorbar: { title: { text: colour.heading, side: "right" }, thickness: 10, outlinewidth: 0 },
  });
  const axis = (column) => ({ title: { text: column.heading, standoff: 8 }, zeroline: false, automargin: true });
  const layout = { ...LAYOUT, xaxis: axis(x), yaxis: axis(y), margin: { l: 60, r: 0, t: 24, b: 50 } };
  return Plotly.react("scatter", points, layout, PLOT_CONFIG);
}

// The product of a set's ranks, as one box for each class.
function drawBoxes(target, boxes) {
  const names = shortLabels(boxes.map(({ name }) => name), 16);
  const traces = boxes.map(({ rows, mean, quantiles }, k) => {
    const [lowerfence, q1, median, q3, upperfence] = quantiles.map((value) => [value]);
    return {
      type: "box", orientation: "h", y: [plotText(`${names[k]} \n${count(rows)} rows `)], name: "",
      lowerfence, q1, median, q3, upperfence, mean: [mean],
      marker: { color: ["#3aa6a0", "#c2780a"][k % 2] },
    };
  });
  const layout = {
    ...LAYOUT, dragmode: false, margin: { l: 10, r: 10, t: 10, b: 45 },
    xaxis: { title: { text: "product of the ranks (dashed: mean)" }, zeroline: false },
    yaxis: { type: "category", automargin: true },
  };
  return Plotly.newPlot(target, traces, layout, { ...PLOT_CONFIG, displayModeBar: false });
}
