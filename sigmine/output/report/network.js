"use strict";
// The first results as a network: a dot for each, joined to its items.

const NETWORK_RESULTS = 20;
const LONGEST_LABEL = 26;

function buildNetwork(rows) {
  const dots = new Map(rows.map((row) => [row, { halfWidth: 8, halfHeight: 8 }]));
  const names = [...new Set(rows.flatMap((row) => [DATA.items[row], DATA.consequents?.[row] ?? []].flat()))];
  const labels = shortLabels(names, LONGEST_LABEL).map((text, k) => {
    const lengths = text.split("\n").map((line) => line.length);
    const halves = { halfWidth: 3.3 * Math.max(...lengths) + 6, halfHeight: 4 + 7 * lengths.length };
    return { name: names[k], text, links: 0, ...halves };
  });
  const label = (name) => {
    labels[names.indexOf(name)].links++;
    return labels[names.indexOf(name)];
  };
  const links = rows.flatMap((row) => [
    ...DATA.items[row].map((name) => ({ row, from: label(name), to: dots.get(row) })),
    ...(DATA.consequents ? [{ row, from: dots.get(row), to: label(DATA.consequents[row]), arrow: true }] : []),
  ]);
  return { dots, labels, links };
}

// Fruchterman and Reingold's forces from a fixed start, so that a report always looks the same.
// Labels that share many links would be pulled together, so they repel each other more.
function spread(nodes, links) {
  nodes.forEach((node, k) => {
    node.x = Math.sqrt(k + 1) * Math.cos(2.4 * k);
    node.y = Math.sqrt(k + 1) * Math.sin(2.4 * k);
  });
  const push = (node, other, strength) => {
    node.dx += (node.x - other.x) * strength;
    node.dy += (node.y - other.y) * strength;
  };
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) + 1e-3;
  for (let step = 1; step > 0.01; step *= 0.98) {
    for (const node of nodes) {
      [node.dx, node.dy] = [-0.6 * node.x, -0.6 * node.y];
      for (const other of nodes) {
        const weight = node.text && other.text ? 1 + (node.links * other.links) / 6 : 1;
        push(node, other, weight / distance(node, other) ** 2);
      }
    }
    for (const { from, to } of links) {
      push(from, to, -distance(from, to));
      push(to, from, -distance(from, to));
    }
    for (const node of nodes) {
      const scale = Math.min(1, step / Math.hypot(node.dx, node.dy));
      node.x += node.dx * scale;
      node.y += node.dy * scale;
    }
  }
}

// Stretch the nodes over the frame, in pixels, and nudge apart those that overlap.
function fit(nodes, width, height) {
  for (const [axis, size, margin] of [["x", width, (n) => n.halfWidth], ["y", height, (n) => n.halfHeight]]) {
    const places = nodes.map((node) => node[axis]);
    const [low, range] = [Math.min(...places), Math.max(...places) - Math.min(...places)];
    for (const node of nodes) {
      node[axis] = margin(node) + ((node[axis] - low) / range) * (size - 2 * margin(node));
    }
  }
  const labels = nodes.filter((node) => node.text);
  separate(nodes, nodes, height);
  separate(labels, labels, height); // if all cannot have room, the labels must
  separate(nodes.filter((node) => !node.text), labels, height); // and no dot may hide behind one
}

function separate(nodes, others, height) {
  for (let round = 0; round < 60; round++) {
    for (const a of nodes) {
      for (const b of others) {
        const overlap = Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth
          && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;
        if (a !== b && overlap) a.y = Math.min(height - 6, Math.max(6, a.y + (a.y < b.y ? -1 : 1)));
      }
    }
  }
}

// One trace for each style of line, with gaps between the links: a trace each would be slow.
function linkTraces(links) {
  const styles = [[false, false], [false, true], [true, false], [true, true]];
  return styles.map(([isArrow, rejected]) => {
    const some = links.filter(({ row, arrow = false }) => arrow === isArrow && isRejected(row) === rejected);
    const along = (axis) => some.flatMap(({ from, to }) => {
      // An arrow stops at the edge of the label that it points to.
      const short = Math.min(0.9, to.halfWidth / Math.abs(to.x - from.x), to.halfHeight / Math.abs(to.y - from.y));
      return [from[axis], to[axis] - isArrow * short * (to[axis] - from[axis]), null];
    });
    return {
      x: along("x"), y: along("y"),
      mode: isArrow ? "lines+markers" : "lines",
      line: { color: isArrow && !rejected ? "#5b9bb5" : `${GREY}80`, width: 1, dash: rejected ? "dot" : "solid" },
      marker: { symbol: "arrow", angleref: "previous", size: some.flatMap(() => [0, 9, 0]), line: { width: 0 }, opacity: 1 },
      hoverinfo: "skip",
    };
  }).filter(({ x }) => x.length);
}

function drawNetwork(matching) {
  const rows = matching.slice(0, NETWORK_RESULTS);
  const title = rows.length < matching.length ? `The first ${rows.length}` : "The";
  caption("network-caption", `${title} ${NOUNS} as a network`, DATA.consequents
    ? `Each dot is a ${DATA.noun}. Its arrow points to the consequent.`
    : "Each dot is a set, joined to its members.", rows);
  const frame = byId("network");
  const [width, height] = [frame.clientWidth - 28, frame.clientHeight - 28];
  const { dots, labels, links } = buildNetwork(rows);
  spread([...labels, ...dots.values()], links);
  fit([...labels, ...dots.values()], width, height);
  const points = resultPoints(rows, (row) => dots.get(row).x, (row) => dots.get(row).y, { size: 13 });
  const layout = {
    ...LAYOUT,
    annotations: labels.map(({ x, y, text, name }) => ({
      x, y, text: plotText(text), hovertext: text === name ? "" : plotText(name),
      showarrow: false, bgcolor: GREY, borderpad: 2, font: { size: 11 },
    })),
    xaxis: { visible: false, range: [-14, width + 14] },
    yaxis: { visible: false, range: [-14, height + 14] },
    margin: { l: 0, r: 0, t: 0, b: 0 },
  };
  return Plotly.react(frame, [...linkTraces(links), ...points], layout, PLOT_CONFIG);
}
