// The stack after each of the first calls and returns: its frames, and any circular stacks.
/* global data, byId, element, svg, setText, formatted, colour, brief */
"use strict";

const ownerColour = (depth) => colour(10 + depth % 5);

function onCircle(radius, turn) {
  return [radius * Math.sin(2 * Math.PI * turn), -radius * Math.cos(2 * Math.PI * turn)];
}

function sector(from, to) {
  const [inner, outer] = [62, 130];
  return `M${onCircle(outer, from)}A${outer},${outer} 0 0 1 ${onCircle(outer, to)}` +
    `L${onCircle(inner, to)}A${inner},${inner} 0 0 0 ${onCircle(inner, from)}Z`;
}

function label([x, y], text, attributes = {}) {
  return svg("text", {x, y, ...attributes}, text);
}

/** The RTL does not tell its top, which is then where it would be had nothing been skipped. */
function ringOf(ring) {
  const resident = ring.words.filter((word) => word.is_resident);
  const top = ring.top === null ? (ring.stored + resident.length) % ring.registers : ring.top;
  const parts = [];
  for (let number = 0; number < ring.registers; ++number) {
    const word = resident[(top - 1 - number + 2 * ring.registers) % ring.registers];
    const [from, middle, to] = [0, 0.5, 1].map((part) => (number + part) / ring.registers);
    parts.push(svg("path", {d: sector(from, to), class: word ? "resident" : "free",
      fill: word ? ownerColour(word.depth) : "#f4f6f9"},
    svg("title", {}, word ? `${word.value}, of #${word.depth} ${word.procedure}` : "free")));
    if (word && ring.registers <= 32) {
      parts.push(label(onCircle(100, middle), brief(word.value.replace(/^0+(?=.)/, ""), 7)));
    }
    if (word && (word === resident[0] || word === resident[resident.length - 1])) {
      parts.push(label(onCircle(150, middle), word === resident[0] ? "top" : "bottom",
        {"font-weight": "bold"}));
    }
  }
  return svg("svg", {viewBox: "-175 -162 350 324", role: "img", "data-ring": ring.name},
    ...parts, label([0, -18], ring.name, {"font-weight": "bold", "font-size": 15}),
    label([0, 2], `${resident.length} of ${ring.registers} in use`),
    label([0, 18], `${formatted(ring.stored)} spilled`));
}

function frameOf(frame) {
  const rows = frame.slots.map(([place, value, role, name, pointers]) => element("tr", {},
    ...[pointers && `${pointers} →`, place, value, role, name].map(
      (text) => element("td", {}, text))));
  const heading = element("th", {colspan: 5},
    element("b", {}, `#${frame.depth} ${frame.procedure}`), ` at ${frame.place}`);
  heading.style.background = ownerColour(frame.depth);
  return element("tbody", {}, element("tr", {}, heading), ...rows);
}

function showStep(index) {
  const step = data.steps[index];
  const verb = {call: "a call of", return: "a return to", unwind: "a jump out to"}[step.kind];
  byId("step").value = index;
  byId("back").disabled = index === 0;
  byId("next").disabled = index === data.steps.length - 1;
  setText("step-title", `Step ${index + 1} of the first ${data.steps.length}, at cycle ` +
    `${formatted(step.cycle)}: ${verb || "a switch to"} ${step.frames[0].procedure}`);
  byId("rings").replaceChildren(
    ...step.rings.filter((ring) => usedRings.has(ring.name)).map(ringOf));
  byId("frames").replaceChildren(element("table", {}, ...step.frames.map(frameOf)));
}

const usedRings = new Set(data.steps.flatMap((step) => step.rings)
  .filter((ring) => ring.words.length > 0).map((ring) => ring.name));
byId("steps-section").hidden = data.steps.length === 0;
byId("rings").hidden = usedRings.size === 0;
if (data.steps.length > 0) {
  const stepBy = (distance) => () => showStep(Number(byId("step").value) + distance);
  byId("step").max = data.steps.length - 1;
  byId("step").oninput = stepBy(0);
  byId("back").onclick = stepBy(-1);
  byId("next").onclick = stepBy(1);
  showStep(0);
}
