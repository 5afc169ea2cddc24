// One program on several machines and conventions.
/* global data, byId, element, setText, setTitle, formatted, colour, showTable, drawBars,
   fillPicker, distinct */
"use strict";

const ran = data.rows.filter((row) => !row.error).map((row) => ({...row,
  parts: {...row.phases, checks: row.checks, body: row.body, library: row.library}}));
const machines = distinct(ran.map((row) => row.machine));
const varied = Object.keys(data.rows[0].varied || {});
/** What tells a row from the others of its machine. */
const choicesOf = (row) => [row.convention, ...varied.filter((key) => row.varied[key] !== null)
  .map((key) => `${key}=${row.varied[key]}`)].filter(Boolean);
const labelOf = (row) => [row.machine, ...choicesOf(row)].join(" · ");
const measures = {
  cycles: "Cycles", calls: "Calls", cycles_a_call: "Cycles a call", instructions: "Instructions",
  memory_traffic: "Memory traffic", code_size: "Code size", peak_stack: "Peak stack",
};

/** The names in a member such as "causes" that have any cycles. */
function partsOf(rows, member) {
  return distinct(rows.flatMap((row) => Object.entries(row[member] || {})
    .filter(([, cycles]) => cycles > 0).map(([name]) => name)));
}

function stacks(rows, member, scale) {
  const all = partsOf(ran, member);
  return partsOf(rows, member).map((name) => ({
    label: name,
    data: rows.map((row) => ((row[member] || {})[name] || 0) * scale(row)),
    backgroundColor: colour(all.indexOf(name)),
  }));
}

function drawMeasures() {
  const backgroundColor = ran.map((row) => colour(machines.indexOf(row.machine)));
  for (const measure of Object.keys(measures).filter(byId)) {
    const values = ran.map((row) => row[measure]);
    drawBars(measure, ran.map(labelOf), [{data: values, backgroundColor}],
      {captions: values.map(formatted)});
  }
}

/** Which member of a row to draw, and its scale. */
const phaseScales = {
  "cycles": ["parts", () => 1],
  "per cent": ["parts", (row) => 100 / (row.cycles || 1)],
  "cycles for each call": ["phases", (row) => 1 / (row.calls || 1)],
};

function drawPhases() {
  const unit = byId("phases-scale").value;
  drawBars("phases", ran.map(labelOf), stacks(ran, ...phaseScales[unit]),
    {unit, max: unit === "per cent" ? 100 : undefined});
}

function drawCauses() {
  byId("causes").append(...machines.map((machine, index) => element("div", {},
    element("h3", {}, machine), element("div", {class: "chart"}, element("canvas",
      {id: `causes-${index}`, role: "img", "aria-label": `Cycles by cause on ${machine}`})))));
  machines.forEach((machine, index) => {
    const rows = ran.filter((row) => row.machine === machine);
    drawBars(`causes-${index}`, rows.map((row) => choicesOf(row).join(" · ") || machine),
      stacks(rows, "causes", () => 1));
  });
}

const doubts = data.layouts ? {
  "95% interval": (row) => row.cycles_interval.map(formatted).join(" to "),
  "Against the machine's first": ({difference}) =>
    difference === "none" ? difference : `${formatted(difference)}%`,
} : {};

function showTables() {
  showTable("table", ["Machine", "Convention", ...varied, ...Object.values(measures),
    ...Object.keys(doubts)], ran.map(
    (row) => [row.machine, row.convention,
      ...varied.map((key) => row.varied[key] === null ? "-" : String(row.varied[key])),
      ...Object.keys(measures).map((name) => row[name]),
      ...Object.values(doubts).map((cell) => cell(row))]));
  showTable("accuracy", ["Machine", "Accuracy"], machines.map(
    (machine) => [machine, ran.find((row) => row.machine === machine).accuracy]));
  const failures = data.rows.filter((row) => row.error);
  byId("failures-section").hidden = failures.length === 0;
  showTable("failures", ["Machine", "Why"], failures.map((row) => [labelOf(row), row.error]));
}

setTitle(`${data.program} on ${machines.length} machine${machines.length === 1 ? "" : "s"}`);
setText("layouts", data.layouts && `Each figure is a mean over ${data.layouts} random layouts. ` +
  "The table at the end says which differences are larger than the layouts can explain.");
setText("command", data.command);
setText("output", data.output);
byId("output-section").hidden = !data.output;
byId("phases-section").hidden = partsOf(ran, "phases").length === 0;
fillPicker(byId("phases-scale"), Object.keys(phaseScales), "cycles");
byId("phases-scale").onchange = drawPhases;
showTables();
drawMeasures();
drawPhases();
drawCauses();
