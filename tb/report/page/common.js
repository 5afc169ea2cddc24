// What every report shares: its data, and elements that hold text.
/* exported data, byId, element, svg, setText, setTitle, showFigures, formatted, percent, brief,
   sum, distinct, isNumber, counted, fileName, saveFile, button */
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);
const isNumber = (value) => typeof value === "number";
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const distinct = (values) => [...new Set(values)];
const percent = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
const brief = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;
const fileName = (path) => path.slice(path.lastIndexOf("/") + 1);

/** Children that are strings become text, never markup. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The id lets it keep the keyboard's focus when it is drawn again. */
function button(id, text, action) {
  return Object.assign(element("button", {id}, text), {onclick: action});
}

/** An element with no text is hidden. */
function setText(id, text) {
  byId(id).textContent = text || "";
  byId(id).hidden = !text;
}

function setTitle(title) {
  document.title = `${title} - callsim`;
  setText("title", title);
}

const smallNumbers = new Intl.NumberFormat("en-US", {maximumSignificantDigits: 4});
const largeNumbers = new Intl.NumberFormat("en-US", {maximumFractionDigits: 2});

function formatted(value) {
  if (!isNumber(value)) {
    return value === null || value === undefined ? "" : String(value);
  }
  return (Math.abs(value) < 10 ? smallNumbers : largeNumbers).format(value);
}

const counted = (count, noun) => `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The row of large numbers under the title, from [value, caption] pairs. */
function showFigures(figures) {
  byId("figures").replaceChildren(...figures.map(
    ([value, caption]) => element("div", {}, element("b", {}, formatted(value)), caption)));
}

function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
