// What the reader has chosen. It lives only in the address, so Back, a reload and a copied link
// all show the same, and the controls are set from it whenever their charts are.
/* global byId, element, brief */
/* exported choice, choose, draw, picked, isTicked, hiddenBy, narrowScreen */
"use strict";

const narrowScreen = matchMedia("(max-width: 600px)");
const drawings = [];
let choices = new URLSearchParams(location.hash.slice(1));
let drawing = null;

/** A drawing that asks for a choice is drawn again when that changes. */
function choice(key, fallback = null) {
  if (drawing) {
    drawing.asked.set(key, choices.get(key));
  }
  return choices.has(key) ? choices.get(key) : fallback;
}

function redraw(one) {
  drawing = one;
  one.asked.clear();
  one.action();
  drawing = null;
}

function draw(action) {
  drawings.push({action, asked: new Map()});
  redraw(drawings[drawings.length - 1]);
}

function refresh(isAllStale) {
  const focused = document.activeElement.id;
  for (const one of drawings) {
    if (isAllStale || [...one.asked].some(([key, value]) => choices.get(key) !== value)) {
      redraw(one);
    }
  }
  if (focused && byId(focused)) {
    byId(focused).focus({preventScroll: true});
  }
}

let addressTimer = 0;

/** A null removes a choice. Small steps, as of a slider, make no entry for Back to return to. */
function choose(changes, {isSmall = false} = {}) {
  for (const [key, value] of Object.entries(changes)) {
    choices.delete(key);
    if (value !== null) {
      choices.set(key, value);
    }
  }
  clearTimeout(addressTimer);
  if (isSmall) {
    // Browsers refuse to change the address many times a second.
    addressTimer = setTimeout(() => history.replaceState(null, "", `#${choices}`), 200);
  } else {
    history.pushState(null, "", `#${choices}`);
  }
  refresh(false);
}

/** Fills a select, and gives the option that is chosen; by default, the first. */
function picked(id, options) {
  const chosen = options.includes(choice(id)) ? choice(id) : options[0];
  byId(id).replaceChildren(...options.map((value) => element("option", {value}, brief(value, 80))));
  byId(id).value = chosen;
  byId(id).onchange = () => choose({[id]: byId(id).value});
  return chosen;
}

function isTicked(id, atFirst = false) {
  byId(id).checked = choice(id, String(atFirst)) === "true";
  byId(id).onchange = () => choose({[id]: byId(id).checked});
  return byId(id).checked;
}

/** Makes a tick box for each {key, label, colour}, and gives a test of whether a key is off. */
function hiddenBy(id, items) {
  const off = new Set(choice(id, "").split(",").filter(Boolean));
  const tokenOf = (key) => `-${encodeURIComponent(key)}`;
  byId(id).replaceChildren(...items.map(({key, label, colour}, at) => {
    const token = tokenOf(key);
    const box = element("input", {type: "checkbox", id: `${id}-${at}`, autocomplete: "off"});
    box.checked = !off.has(token);
    box.style.accentColor = colour || "";
    box.onchange = () => choose(
      {[id]: (box.checked ? [...off].filter((each) => each !== token) : [...off, token]).join()});
    return element("label", {}, box, " ", label);
  }));
  return (key) => off.has(tokenOf(key));
}

function followAddress(isAllStale) {
  clearTimeout(addressTimer);
  choices = new URLSearchParams(location.hash.slice(1));
  refresh(isAllStale);
}

addEventListener("popstate", () => followAddress(false));
addEventListener("pageshow", (event) => event.persisted && followAddress(true));
for (const query of [narrowScreen, matchMedia("(prefers-color-scheme: dark)")]) {
  query.addEventListener("change", () => refresh(true));
}
