"use strict";
// What one result opens to, and the sentences that the report leads with.

const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.001 ? 3 : 1)}%`;

const withInterval = ({ texts, intervals }, row) =>
  [texts[row], ...(intervals?.[row] ? [element("small", {}, ` ${intervals[row]}`)] : [])];

function testTable([title, labels, [a, b, c, d], p]) {
  const line = (tag, label, ...cells) => element("tr", {},
    element("th", { className: "text" }, label), ...cells.map((text) => element(tag, {}, text)));
  const counts = (label, yes, no) =>
    line("td", label, count(yes), count(no), yes + no ? percent(yes / (yes + no)) : "-");
  return element("table", {}, element("caption", {}, title, ...(p ? [": ", element("span", {}, `p = ${p}`)] : [])),
    line("th", "consequent:", "yes", "no", "share"), counts(labels[0], a, b), counts(labels[1], c, d));
}

// Adds a result's measures and tests to an element of the page.
function showDetails(parent, row) {
  const { remark, tables = [], boxes } = DATA.details[row];
  const measures = element("dl", {}, ...Object.values(DATA.columns).flatMap((column) =>
    [element("dt", {}, column.heading), element("dd", {}, ...withInterval(column, row))]));
  if (DATA.level) measures.append(element("small", {}, `In brackets: ${DATA.level}s.`));
  const evidence = element("div", { className: "tests" },
    ...(remark ? [element("p", {}, remark)] : []), ...tables.map(testTable));
  parent.append(element("div", { className: "panel" }, measures, evidence));
  if (boxes) drawBoxes(evidence.appendChild(element("div", { className: "by-class" })), boxes);
}

// The sentence, with the result's own items marked wherever they stand as whole words.
function sentenceParts({ row, sentence }) {
  const consequent = DATA.consequents?.[row];
  const names = [...DATA.items[row], consequent ?? []].flat().sort((a, b) => b.length - a.length);
  const patterns = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const parts = sentence.split(new RegExp(`(?<=^| )(${patterns.join("|")})(?=[,.:;]?(?: |$))`));
  // An item may be called "12" or "rows". Then nothing tells it from the words around it.
  if (parts.length !== 2 * names.length + 1) return [sentence];
  return parts.map((part, k) => (k % 2 ? chip(part, part === consequent) : part));
}

function ratesPicture(rates) {
  // Rates of 0.4% and 0.1% must not both look like nothing.
  const whole = Math.max(...rates.map(([, share]) => share)) < 0.1 ? 0.1 : 1;
  return element("span", { className: "rates" }, ...rates.flatMap(([label, share]) => [
    element("small", { title: label }, label),
    element("span", {}, percent(share)),
    element("span", { className: "bar", style: `--share: ${(100 * share) / whole}%` }),
  ]));
}

function relatedTable(related) {
  const columns = Object.values(related.columns);
  const table = element("table", { className: "results" },
    element("thead", {}, element("tr", {}, element("th", {}), element("th", { className: "text" }, "rule"),
      ...columns.map(({ heading }) => element("th", {}, heading)))),
    element("tbody", {}, ...related.items.map((_, row) => element("tr", {}, ...resultCells(related, columns, row)))));
  const shown = related.items.length;
  const title = shown < related.total
    ? `The first ${count(shown)} of the ${count(related.total)} rules that it stands for`
    : "The rules that it stands for";
  return [element("h4", {}, title), element("div", { className: "related", tabIndex: 0 }, fitted(table, columns))];
}

function leadLine(lead) {
  const others = DATA.columns.related?.values[lead.row];
  const more = others ? `Stands for ${count(others)} more rule${others === 1 ? "" : "s"}` : "The evidence";
  const summary = element("summary", { onclick: (event) => { if (isSelecting()) event.preventDefault(); } },
    element("span", { className: "rank" }, count(lead.row + 1)),
    element("span", {}, element("span", { className: "sentence" }, ...sentenceParts(lead)),
      element("small", { className: others ? "more counted" : "more" }, more)),
    ratesPicture(lead.rates));
  const details = element("details", {}, summary);
  details.addEventListener("toggle", () => {
    const body = details.appendChild(element("div", {}));
    if (lead.related?.total) body.append(...relatedTable(lead.related), element("h4", {}, "The evidence"));
    showDetails(body, lead.row);
  }, { once: true });
  return element("li", {}, details);
}
