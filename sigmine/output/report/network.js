"use strict";
// The first results as a network: a dot for each, joined to its items.

const NETWORK_RESULTS = 20;
const LONGEST_LABEL = 26;

function buildNetwork(rows) {
  const dots = rows.map(() => ({ halfWidth: 8 }));
  const labels = new Map();
  const label = (name) => {
    const text = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
    if (!labels.has(name)) {
      labels.set(name, { name, text, links: 0, halfWidth: 3.3 * text.length + 6 });
    }
    labels.get(name).links++;
    return labels.get(name);
  };
  const links = rows.flatMap((row, k) => [
    ...DATA.items[row].map((name) => ({ from: label(name), to: dots[k] })),
    ...(DATA.consequents ? [{ from: dots[k], to: label(DATA.consequents[row]), arrow: true }] : []),
  ]);
  return { dots, labels: [...labels.values()], links };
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
  for (const [axis, size, margin] of [["x", width, (n) => n.halfWidth], ["y", height, () => 12]]) {
    const places = nodes.map((node) => node[axis]);
    const [low, range] = [Math.min(...places), Math.max(...places) - Math.min(...places)];
    for (const node of nodes) {
      node[axis] = margin(node) + ((node[axis] - low) / range) * (size - 2 * margin(node));
    }
  }
  separate(nodes, height);
  separate(nodes.filter((node) => node.text), height); // if all cannot have room, the labels must
}

function separate(nodes, height) {
  for (let round = 0; round < 60; round++) {
    for (const a of nodes) {
      for (const b of nodes) {
        const overlap = Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < 22;
        if (a !== b && overlap) a.y = Math.min(height - 6, Math.max(6, a.y + (a.y < b.y ? -1 : 1)));
      }
    }
  }
}

// An arrow stops at the edge of the label that it points to.
function linkShape({ from, to, arrow }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const short = arrow ? Math.min(0.9, to.halfWidth / Math.abs(dx), 12 / Math.abs(dy)) : 0;
  return {
    x: [from.x, to.x - short * dx],
    y: [from.y, to.y - short * dy],
    mode: arrow ? "lines+markers" : "lines",
    line: { color: arrow ? "#5b9bb5" : "#c9d1d8", width: 1 },
    marker: { symbol: "arrow", angleref: "previous", size: [0, 9], line: { width: 0 }, opacity: 1 },
    hoverinfo: "skip",
  };
}

function drawNetwork(matching) {
  const rows = matching.slice(0, NETWORK_RESULTS);
  caption("network-caption", `The first ${rows.length} ${DATA.noun} as a network`, DATA.consequents
    ? "Each dot is a rule. Its arrow points to the consequent."
    : "Each dot is a set, joined to its members.");
  const frame = document.getElementById("network");
  const [width, height] = [frame.clientWidth - 28, frame.clientHeight - 28];
  const { dots, labels, links } = buildNetwork(rows);
  spread([...labels, ...dots], links);
  fit([...labels, ...dots], width, height);
  const points = resultPoints(rows, dots.map((d) => d.x), dots.map((d) => d.y), { size: 13 });
  const layout = {
    annotations: labels.map(({ x, y, text, name }) => ({
      x, y, text: plotText(text), hovertext: text === name ? "" : plotText(name),
      showarrow: false, bgcolor: "#edf0f3", borderpad: 2, font: { size: 11 },
    })),
    xaxis: { visible: false, range: [-14, width + 14] },
    yaxis: { visible: false, range: [-14, height + 14] },
    margin: { l: 0, r: 0, t: 0, b: 0 }, font: FONT, showlegend: false,
  };
  return Plotly.react(frame, [...links.map(linkShape), points], layout, PLOT_CONFIG);
}
