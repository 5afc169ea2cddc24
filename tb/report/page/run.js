// One run: its figures, causes and procedures.
/* global data, byId, setText, setTitle, showFigures, formatted, percent, fileName, colour,
   showTable, listColumns, fieldColumn, drawBars, draw, explain */
/* exported stats, causes, procedureName, shareColumn */
"use strict";

const stats = data.statistics;
const causes = Object.keys(stats.causes).filter((cause) => stats.causes[cause] > 0)
  .sort((a, b) => stats.causes[b] - stats.causes[a]);
const costs = stats.call_costs;

const procedureName = (place) => place < 0 ? "(a minor procedure)" : stats.procedures[place].name;
const shareColumn = (cyclesOf) => ({name: "share",
  value: (row) => cyclesOf(row) / (stats.cycles || 1), text: (share) => percent(share, 1)});

function drawCauses() {
  const cycles = causes.map((cause) => stats.causes[cause]);
  drawBars("causes", causes, [{data: cycles, backgroundColor: causes.map((_, at) => colour(at))}],
    {unit: "cycles", captions: cycles.map((part) => percent(part, stats.cycles))});
  const busiest = stats.procedures.slice(0, Math.max(8, causes.length));
  setText("busiest-title", busiest.length < data.procedure_count
    ? `By procedure: the busiest ${busiest.length} of ${formatted(data.procedure_count)}`
    : "By procedure");
  drawBars("busiest", busiest.map((procedure) => procedure.name), causes.map((cause, at) => ({
    label: cause, backgroundColor: colour(at),
    data: busiest.map((procedure) => procedure.causes[cause]),
  })), {unit: "own cycles"});
  explain("cause-terms", causes.map((cause) => `causes.${cause}`), "causes.");
}

function drawPhases() {
  const phases = Object.keys(costs.phases);
  drawBars("phases", phases, [{backgroundColor: colour(0),
    data: phases.map((phase) => costs.phases[phase] / costs.calls)}],
  {unit: "cycles for each call"});
  explain("phase-terms", phases.map((phase) => `phases.${phase}`), "phases.");
}

function showProcedures() {
  setText("procedures-note", stats.procedures.length < data.procedure_count &&
    `These are the busiest ${formatted(stats.procedures.length)} of ` +
    `${formatted(data.procedure_count)}. The option --stats FILE writes them all.`);
  showTable("procedures", [...["name", "calls", "own_cycles"].map((key) => fieldColumn(key)),
    shareColumn((procedure) => procedure.own_cycles), fieldColumn("total_cycles"),
    ...causes.map((name) => ({name, value: (procedure) => procedure.causes[name]}))],
  stats.procedures);
}

setTitle(`${fileName(data.program)} on ${stats.machine}`);
setText("accuracy", `Accuracy: ${stats.accuracy}.`);
setText("ending", stats.exit_status !== 0 && data.ending);
setText("command", data.command);
const hertz = stats.settings["clock.frequency"];
showFigures([[stats.cycles, "cycles"],
  [1e6 * stats.cycles / hertz, `microseconds at ${formatted(hertz / 1e6)} MHz`],
  [stats.instructions, "instructions"],
  [stats.cycles / (stats.instructions || 1), "cycles an instruction"],
  ...(costs ? [[costs.calls, "calls"], [costs.cycles_a_call || "-", "cycles a call"]] : [])]);
byId("phases-part").hidden = !costs || !costs.calls;
draw(drawCauses);
draw(() => byId("phases-part").hidden || drawPhases());
draw(showProcedures);
draw(() => showTable("settings", listColumns(["setting", "value"]),
  Object.entries(stats.settings).map(([name, value]) => [name, String(value)])));
draw(() => showTable("counters", listColumns(["counter", "value"]),
  Object.entries(stats.counters)));
