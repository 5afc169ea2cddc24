// One run: its figures, causes, procedures and depth over time.
/* global data, byId, setText, setTitle, showFigures, formatted, percent, colour, showTable,
   drawChart, drawBars, axis */
"use strict";

const stats = data.statistics;
const causes = Object.keys(stats.causes).filter((cause) => stats.causes[cause] > 0)
  .sort((a, b) => stats.causes[b] - stats.causes[a]);

function drawCauses() {
  const cycles = causes.map((cause) => stats.causes[cause]);
  drawBars("causes", causes, [{data: cycles, backgroundColor: causes.map((_, at) => colour(at))}],
    {unit: "cycles", captions: cycles.map((part) => percent(part, stats.cycles))});
  const busiest = stats.procedures.slice(0, Math.max(8, causes.length));
  drawBars("busiest", busiest.map((procedure) => procedure.name), causes.map((cause, at) => ({
    data: busiest.map((procedure) => procedure.causes[cause]), backgroundColor: colour(at),
  })), {unit: "own cycles, coloured by cause"});
}

function drawPhases() {
  const costs = stats.call_costs;
  byId("phases-part").hidden = !costs || !costs.calls;
  if (costs && costs.calls) {
    drawBars("phases", Object.keys(costs.phases), [{backgroundColor: colour(0),
      data: Object.values(costs.phases).map((cycles) => cycles / costs.calls)}],
    {unit: "cycles for each call"});
  }
}

function drawHistory() {
  const {interval, intervals, has_spills: hasSpills} = data.history;
  const line = (label, column, index, more) => ({
    label, data: intervals.map((row, at) => ({x: at * interval, y: row[column]})), stepped: true,
    borderColor: colour(index), backgroundColor: colour(index), borderWidth: 1.5, pointRadius: 0,
    ...more});
  const datasets = [line("least depth", 0, 10), line("greatest depth", 1, 0,
    {fill: "-1", backgroundColor: `${colour(0)}55`})];
  if (hasSpills) {
    datasets.push(line("words spilled so far", 2, 3, {yAxisID: "words", order: -1}),
      line("words filled so far", 3, 2, {yAxisID: "words", order: -1}));
  }
  setText("history-title", `Depth${hasSpills ? " and spills" : ""} over time`);
  setText("history-note", interval > 1 && `Each point stands for ${formatted(interval)} cycles.`);
  const counts = {beginAtZero: true, ticks: {precision: 0}};
  drawChart("history", {type: "line", data: {datasets}, options: {
    interaction: {mode: "index", intersect: false},
    scales: {
      x: axis("cycle", {type: "linear", max: stats.cycles, ticks: {maxRotation: 0}}),
      y: axis("calls deep", counts),
      words: axis("words",
        {...counts, display: hasSpills, position: "right", grid: {display: false}}),
    },
  }});
}

setTitle(`${data.program} on ${stats.machine}`);
setText("accuracy", `Accuracy: ${stats.accuracy}.`);
setText("ending", stats.exit_status !== 0 && data.ending);
setText("command", data.command);
showFigures([[stats.cycles, "cycles"], [stats.instructions, "instructions"],
  [stats.cycles / (stats.instructions || 1), "cycles an instruction"],
  ...(stats.call_costs ? [[stats.call_costs.calls, "calls"],
    [stats.call_costs.cycles_a_call || "-", "cycles a call"]] : [])]);
showTable("procedures", ["Procedure", "Calls", "Own cycles", "Share", "Total cycles", ...causes],
  stats.procedures.map((one) => [one.name, one.calls, one.own_cycles,
    percent(one.own_cycles, stats.cycles), one.total_cycles,
    ...causes.map((cause) => one.causes[cause])]));
showTable("settings", ["Setting", "Value"], Object.entries(stats.settings));
showTable("counters", ["Counter", "Value"], Object.entries(stats.counters));
drawCauses();
drawPhases();
drawHistory();
