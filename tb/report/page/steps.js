// The stack after calls and returns, and at a fault: its frames, and any circular stacks.
/* global data, byId, element, svg, setText, formatted, counted, colour, brief, fileName, draw,
   choice, choose, picked, sourceText */
/* exported stepTo */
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
  const resident = ring.owners.flatMap(
    ([depth, procedure, values]) => values.map((value) => ({depth, procedure, value})));
  const top = ring.top === null ? (ring.stored + resident.length) % ring.registers : ring.top;
  const parts = [];
  for (let number = 0; number < ring.registers; ++number) {
    const word = resident[(top - 1 - number + 2 * ring.registers) % ring.registers];
    const [from, middle, to] = [0, 0.5, 1].map((part) => (number + part) / ring.registers);
    parts.push(svg("path", {d: sector(from, to),
      ...(word ? {class: "resident", fill: ownerColour(word.depth)} : {class: "free"})},
    svg("title", {}, word ? `${word.value}, of #${word.depth} ${word.procedure}` : "free")));
    if (word && ring.registers <= 32) {
      parts.push(label(onCircle(100, middle), brief(word.value.replace(/^0+(?=.)/, ""), 7),
        {class: "word"}));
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

const sourceLine = ({source}) => source && `${fileName(source)}  ${sourceText(source)}`.trim();

function frameOf(frame) {
  const rows = frame.slots.map(([place, value, role, name, pointers]) => element("tr", {},
    ...[pointers && `${pointers} →`, place, value, role, name].map(
      (text) => element("td", {}, text))));
  const heading = element("th", {colspan: 5},
    element("b", {}, `#${frame.depth} ${frame.procedure}`), ` at ${frame.place}`,
    element("div", {}, sourceLine(frame)));
  heading.style.background = ownerColour(frame.depth);
  return element("tbody", {}, element("tr", {}, heading), ...rows);
}

const usedRings = new Set(data.passages.flatMap((passage) => passage.steps)
  .flatMap((step) => step.rings).filter((ring) => ring.owners.length > 0).map((ring) => ring.name));

/** The options are those that would print all its frames. */
function showStack(id, passage, step, options) {
  const leftOut = step.depth + 1 - step.frames.length;
  byId(`${id}-rings`).hidden = usedRings.size === 0;
  byId(`${id}-rings`).replaceChildren(
    ...step.rings.filter((ring) => usedRings.has(ring.name)).map(ringOf));
  byId(`${id}-frames`).replaceChildren(
    element("table", {}, ...step.frames.map((index) => frameOf(passage.frames[index]))));
  setText(`${id}-note`, [step.segments, leftOut > 0 &&
    `The page leaves out ${counted(leftOut, "outer frame")}. To print more, run it with ` +
    `${options}--stack-frames ${Math.min(step.depth + 1, 10000)}.`].filter(Boolean).join(". "));
}

function nameOf({purpose, from}) {
  const burst = data.bursts.findIndex((each) => each.from === from);
  return purpose === "start" ? "the start"
    : `${purpose === "burst" ? `burst ${burst + 1}, at ` : ""}cycle ${formatted(from)}`;
}

const passages = new Map(data.passages
  .filter((passage) => passage.purpose !== "fault" && passage.steps.length > 0)
  .map((passage) => [nameOf(passage), passage]));

/** Shows the first step from a cycle on, if the page has it, and says whether it has. */
function stepTo(cycle) {
  const holds = ([, {from, steps}]) => from <= cycle && cycle <= steps[steps.length - 1].cycle;
  const [found] = [...passages].filter(holds).sort(([, a], [, b]) => b.from - a.from);
  if (found) {
    choose({passage: found[0],
      [`step.${found[0]}`]: found[1].steps.findIndex((step) => step.cycle >= cycle)});
    byId("steps-section").scrollIntoView();
    byId("next").focus({preventScroll: true});
  }
  return Boolean(found);
}

function showStep() {
  const name = picked("passage", [...passages.keys()]);
  const {steps} = passages.get(name);
  const step = steps[Number(choice(`step.${name}`))] || steps[0];
  const index = steps.indexOf(step);
  const goTo = (other) => steps[other] && choose({[`step.${name}`]: other}, {isSmall: true});
  Object.assign(byId("step"), {max: steps.length - 1, value: index,
    oninput: () => goTo(Number(byId("step").value))});
  for (const [id, other] of [["back", index - 1], ["next", index + 1]]) {
    byId(id).onclick = () => goTo(other);
    byId(id).setAttribute("aria-disabled", !steps[other]);
  }
  const verb = {call: "a call of", return: "a return to", unwind: "a jump out to"}[step.kind];
  setText("step-title", `Step ${formatted(step.number)} of ${formatted(data.step_count)}, ` +
    `at cycle ${formatted(step.cycle)}: ${verb || "a switch to"} ${step.procedure}`);
  setText("steps-note", "A step is a call, a return or a switch in the program's own code. " +
    (steps.length === data.step_count ? "" : `Here are steps ${formatted(steps[0].number)} to ` +
      `${formatted(steps[steps.length - 1].number)}. For others, add --report-at CYCLE.`));
  showStack("step", passages.get(name), step, `--stack-at ${step.cycle} `);
}

const fault = data.passages.find((passage) => passage.purpose === "fault");
byId("fault-section").hidden = !fault;
if (fault) {
  const frames = fault.steps[0].frames.map((index) => fault.frames[index]);
  // A check fails in the library, but the line to mend is the program's.
  const own = frames.find(({source}) => source && data.ending.includes(source));
  setText("fault-source", sourceLine(own || frames.find(({source}) => source) || {}));
  showStack("fault", fault, fault.steps[0], "");
}
byId("steps-section").hidden = passages.size === 0;
draw(() => passages.size > 0 && showStep());
