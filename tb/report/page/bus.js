// One call's timing diagram: a row for each instruction, with the transfers that start in it.
/* global data, byId, setText, counted, colour, themed, drawChart, axis, rowsOf, draw, showTable,
   listColumns */
"use strict";

function drawBus({instructions, transfers}) {
  const rowOf = (cycle) => String(instructions.findIndex(([, end]) => cycle < end));
  const kindOf = ([, , initiator, kind]) => /^(cpu|prefetch)$/.test(initiator) ? kind : "spill";
  const bars = (label, backgroundColor, points, barThickness) => ({label, data: points,
    grouped: false, backgroundColor, barThickness, borderColor: themed("paper"),
    borderWidth: {left: 1}, borderSkipped: false});
  const datasets = ["fetch", "read", "write", "spill"].map((kind, at) => bars(
    kind === "spill" ? "spill or fill" : kind, colour([0, 2, 3, 4][at]),
    transfers.filter((transfer) => kindOf(transfer) === kind).map(
      ([start, end, initiator, way, address, value]) => ({x: [start, end], y: rowOf(start),
        text: `${initiator}: ${way} of ${value} at ${address}`})), 9));
  datasets.push(bars("instruction", themed("line"), instructions.map(
    ([start, end, pc, text], row) => ({x: [start, end], y: String(row), text: `${pc}: ${text}`})),
  16));
  const rows = rowsOf("bus", instructions.map(([, , , text]) => text));
  const ends = [...instructions, ...transfers].map(([, end]) => end);
  drawChart("bus", {
    type: "bar",
    data: {labels: instructions.map((_, row) => String(row)),
      datasets: datasets.filter((dataset) => dataset.data.length > 0)},
    options: {
      indexAxis: "y",
      layout: {padding: {top: rows.padding}},
      scales: {
        x: axis("cycle", {min: instructions[0][0], max: Math.max(...ends),
          ticks: {precision: 0, maxRotation: 0, autoSkipPadding: 20}}),
        y: {...rows.scale, stacked: false},
      },
      plugins: {tooltip: {callbacks: {
        title: ([{raw}]) => `cycles ${raw.x[0]} to ${raw.x[1]}`, label: ({raw}) => raw.text}}},
    },
    plugins: rows.plugins,
  });
}

const wholeRun = "The options --trace FILE and --bus-trace FILE write the whole run.";
byId("bus-part").hidden = !data.call.instructions;
if (data.call.instructions) {
  setText("bus-title", `One call of ${data.call.procedure} on the bus`);
  setText("bus-note", !data.call.is_whole && "No call was short enough to draw whole, so these " +
    `are ${counted(data.call.instructions.length, "instruction")} from the start of one. ` +
    wholeRun);
  draw(() => drawBus(data.call));
  draw(() => showTable("transfers",
    listColumns(["from cycle", "to cycle", "initiator", "kind", "address", "data"]),
    data.call.transfers));
} else {
  setText("bus-title", "One call on the bus");
  setText("bus-note", "There is no call to draw in the first " +
    `${counted(data.call.searched, "instruction")}. ${wholeRun}`);
}
