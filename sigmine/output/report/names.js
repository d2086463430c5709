"use strict";
// The report's data, and how users' names are shown, shortened and searched.
// A result is known everywhere by its position in the data.

const DATA = JSON.parse(document.getElementById("data").textContent);
const NOUNS = `${DATA.noun}s`;
const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const isRejected = (row) => DATA.columns.accepted?.values[row] === 0;

function remembered(compute) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, compute(key)).get(key);
}

// Hebrew or Arabic would draw the numbers after it into its own direction, and turn (38,60] into
// [38,60). So each stretch of such text is isolated.
const RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]";
const STRETCH = new RegExp(`(${RIGHT_TO_LEFT}(?:[^=<>&→]*${RIGHT_TO_LEFT})?)`, "g");

const isolated = (text) => text.split(STRETCH).map((part, k) =>
  k % 2 ? Object.assign(document.createElement("bdi"), { textContent: part }) : part);

// Plotly reads a few tags in its labels, so names must not look like any.
const plotText = (text) => text.replace(STRETCH, "\u2067$1\u2069")
  .replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("\n", "<br>");

// Strings among the children become text nodes, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flatMap((child) => (typeof child === "string" ? isolated(child) : child)));
  return made;
}

const chip = (name, isConsequent) => element("span",
  { className: `item${isConsequent ? " consequent" : ""}${name.length > 30 ? " long" : ""}` }, name);

function resultChips({ items, consequents }, row) {
  const parts = items[row].flatMap((name) => [" & ", chip(name)]).slice(1);
  return consequents ? [...parts, " →\u00a0", chip(consequents[row], true)] : parts;
}

function resultText(row, gap = " ") {
  const items = DATA.items[row].join(`${gap}& `);
  return DATA.consequents ? `${items}${gap}→ ${DATA.consequents[row]}` : items;
}

// A long text keeps each word at which it parts from one of the others, so that no two end up
// alike, and then as many of its first words as fit.
function shortened(text, others, room) {
  if (text.length <= room) return text;
  const wordsOf = (whole) => whole.match(/[\p{L}\p{M}\p{N}]{1,14}[\s_]?|[^][\s_]?/gu) ?? [];
  const words = wordsOf(text);
  const kept = new Set(others.map(wordsOf).map((other) => words.findIndex((w, k) => w !== other[k])));
  let used = words.filter((_, k) => kept.has(k)).join("").length;
  for (let k = 0; k < words.length && (kept.has(k) || (used += words[k].length) < room); k++) kept.add(k);
  return words.map((word, k) => (kept.has(k) ? word : "\0")).join("").replace(/\0+/g, "… ").trim();
}

// A long name takes two lines, of which its value has the second.
function shortLabels(names, room) {
  const parts = names.map((name) => name.match(/^(.+?)(<=[^=]*|[=>][^=>]*)?$/s)?.slice(1) ?? [name]);
  const side = (k) => parts.map((each) => each[k] ?? "");
  return names.map((name, at) => name.length <= room ? name
    : [0, 1].map((k) => shortened(side(k)[at], side(k), room)).join("\n").trim());
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

// Every word must occur in an item. Only words after "not" match a negated item.
function matcher(query) {
  const terms = query.split("&").flatMap((part) => {
    const words = folded(part).match(/\S+/g) ?? [];
    return words.map((word, k) => [word, DATA.negates && words.slice(0, k + 1).includes("not")]);
  });
  const tests = terms.map(([word, afterNot]) => remembered((name) => {
    const isNegated = DATA.negates && name.startsWith("not ");
    return folded(name).includes(word) && (afterNot ? /\bnot\b/.test(folded(name)) : !isNegated);
  }));
  return (names, last) => tests.every((test) => names.some(test) || (last !== undefined && test(last)));
}

// Words after "->" must be in the consequent, and those before it in the antecedent.
function matchingRows(rows, query) {
  const [left, right] = query.split(/->|→/).map(matcher);
  return rows.filter((row) => right && DATA.consequents
    ? left(DATA.items[row]) && right([], DATA.consequents[row])
    : left(DATA.items[row], DATA.consequents?.[row]));
}
