// One program on several machines and conventions.
/* global data, byId, element, setText, setTitle, formatted, counted, isNumber, fileName, colour,
   showTable, listColumns, fieldColumn, drawBars, draw, picked, hiddenBy, distinct, explain,
   withUnit */
"use strict";

const ran = data.rows.filter((row) => !row.error).map((row) => ({...row,
  parts: {...row.phases, checks: row.checks, body: row.body, library: row.library}}));
const machines = distinct(ran.map((row) => row.machine));
const varied = Object.keys(data.rows[0].varied || {});
const printsOther = (row) => row.output !== undefined;
/** What tells a row from the others of its machine. */
const choicesOf = (row) => [row.convention, ...varied.filter((key) => row.varied[key] !== null)
  .map((key) => `${key}=${row.varied[key]}`), printsOther(row) && "⚠ other output"].filter(Boolean);
const labelOf = (row) => [row.machine, ...choicesOf(row)].join(" · ");
const measures = ["cycles", "microseconds", "calls", "cycles_a_call", "instructions",
  "memory_traffic", "code_size", "peak_stack"];

function shownRows() {
  const isHidden = hiddenBy("machines",
    machines.map((machine, at) => ({key: machine, label: machine, colour: colour(at)})));
  return ran.filter((row) => !isHidden(row.machine));
}

/** The names in a member such as "causes" that have any cycles. */
function partsOf(rows, member) {
  return distinct(rows.flatMap((row) => Object.keys(row[member] || {})))
    .filter((name) => rows.some((row) => (row[member] || {})[name] > 0));
}

function stacks(rows, member, scale) {
  const all = partsOf(ran, member === "phases" ? "parts" : member);
  return partsOf(rows, member).map((name) => ({
    label: name,
    data: rows.map((row) => ((row[member] || {})[name] || 0) * scale(row)),
    backgroundColor: colour(all.indexOf(name)),
  }));
}

const isBaseline = (row) => row === ran.find((other) => other.machine === row.machine);
const signed = (difference) => isNumber(difference)
  ? `${difference > 0 ? "+" : ""}${difference.toFixed(1)}%` : formatted(difference);

function drawMeasures() {
  const rows = shownRows();
  const backgroundColor = rows.map((row) => colour(machines.indexOf(row.machine)));
  for (const measure of measures.filter(byId)) {
    const isCycles = measure === "cycles";
    const caption = (row) => formatted(row[measure]) +
      (isCycles && !isBaseline(row) ? ` (${signed(row.difference)})` : "");
    drawBars(measure, rows.map(labelOf), [{data: rows.map((row) => row[measure]), backgroundColor,
      intervals: isCycles ? rows.map((row) => row.cycles_interval) : []}],
    {unit: withUnit(measure).replace(/_/g, " "), captions: rows.map(caption)});
  }
}

/** Which member of a row to draw, and its scale. */
const phaseScales = {
  "cycles": ["parts", () => 1],
  "per cent": ["parts", (row) => 100 / (row.cycles || 1)],
  "cycles for each call": ["phases", (row) => 1 / (row.calls || 1)],
};

function drawPhases() {
  const rows = shownRows();
  const unit = picked("phases-scale", Object.keys(phaseScales));
  drawBars("phases", rows.map(labelOf), stacks(rows, ...phaseScales[unit]),
    {unit, max: unit === "per cent" ? 100 : undefined});
}

function drawCauses() {
  const shown = shownRows();
  machines.forEach((machine, index) => {
    const rows = shown.filter((row) => row.machine === machine);
    byId("causes").children[index].hidden = rows.length === 0;
    drawBars(`causes-${index}`, rows.map((row) => choicesOf(row).join(" · ") || machine),
      stacks(rows, "causes", () => 1), {unit: "cycles"});
  });
}

function showFigureTable() {
  const end = (name, at) =>
    ({name: `cycles_interval.${name}`, value: (row) => row.cycles_interval[at]});
  showTable("table", [fieldColumn("machine"), fieldColumn("convention"),
    ...varied.map((name) => ({name, value: (row) => row.varied[name],
      text: (value) => value === null ? "-" : String(value)})),
    fieldColumn("cycles"), ...(data.layouts ? [end("low", 0), end("high", 1)] : []),
    {...fieldColumn("difference"),
      text: (value, row) => isBaseline(row) ? "baseline" : signed(value)},
    ...measures.slice(1).map((key) => fieldColumn(key)),
    ...(data.outputs_agree ? []
      : [{name: "output", value: (row) => printsOther(row) ? "other" : "as the first"}]),
  ], shownRows());
}

function showDoubts() {
  const failures = data.rows.filter((row) => row.error);
  const others = ran.filter(printsOther);
  byId("failures-section").hidden = failures.length === 0;
  showTable("failures", listColumns(["run", "why"]),
    failures.map((row) => [labelOf(row), row.error]));
  setText("disagreement", others.length > 0 && `${counted(others.length, "run")} printed ` +
    "something else than the first, and so did other work. Each is marked ⚠, and the end of the " +
    "page has what it printed.");
  byId("other-outputs").hidden = others.length === 0;
  showTable("other-outputs", listColumns(["run", "what it printed instead"]),
    others.map((row) => [labelOf(row), row.output]));
}

setTitle(`${fileName(data.program)} on ${counted(machines.length, "machine")}`);
setText("layouts", data.layouts && `Each figure is a mean over ${data.layouts} random layouts of ` +
  "code and data. The whiskers on the cycles are 95% intervals, and a difference that the " +
  "layouts could explain is given as none.");
setText("command", data.command);
setText("output", data.output);
byId("output-section").hidden = !data.output && data.outputs_agree;
byId("phases-section").hidden = partsOf(ran, "phases").length === 0;
byId("causes").append(...machines.map((machine, index) => element("div", {},
  element("h3", {}, machine), element("div", {class: "chart"}, element("canvas",
    {id: `causes-${index}`, role: "img", "aria-label": `Cycles by cause on ${machine}`})))));
byId("accuracy").append(...machines.flatMap((machine) => [element("dt", {}, machine),
  element("dd", {}, ran.find((row) => row.machine === machine).accuracy)]));
explain("phase-terms", [...Object.keys((ran[0] || {}).phases || {}).map((name) => `phases.${name}`),
  "checks", "body", "library"], "phases.");
explain("terms", [...measures, "difference", ...(data.layouts ? ["interval"] : []),
  ...partsOf(ran, "causes").map((name) => `causes.${name}`)]);
[drawMeasures, drawPhases, drawCauses, showFigureTable, showDoubts].forEach(draw);
