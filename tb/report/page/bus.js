// One call's timing diagram: a row for each instruction, with the transfers that start in it.
/* global data, byId, setText, colour, drawChart, axis */
"use strict";

function drawBus({procedure, instructions, transfers}) {
  const rowOf = (cycle) => String(instructions.findIndex(([, end]) => cycle < end));
  const kindOf = ([, , initiator, kind]) => /^(cpu|prefetch)$/.test(initiator) ? kind : "spill";
  const bars = (label, index, points, thickness) => ({label, data: points, grouped: false,
    backgroundColor: colour(index), barThickness: thickness, borderColor: "white",
    borderWidth: {left: 1}, borderSkipped: false});
  const datasets = ["fetch", "read", "write", "spill"].map((kind, at) => bars(
    kind === "spill" ? "spill or fill" : kind, [0, 2, 3, 4][at],
    transfers.filter((transfer) => kindOf(transfer) === kind).map(
      ([start, end, initiator, way, address, value]) => ({x: [start, end], y: rowOf(start),
        text: `${initiator}: ${way} of ${value} at ${address}`})), 10));
  datasets.push({...bars("instruction", 0, instructions.map(
    ([start, end, text], row) => ({x: [start, end], y: String(row), text})), 18),
  backgroundColor: "#d9dee5"});
  setText("bus-title", `One call of ${procedure} on the bus`);
  byId("bus").parentNode.style.height = `${21 * instructions.length + 100}px`;
  drawChart("bus", {
    type: "bar",
    data: {labels: instructions.map((_, row) => String(row)),
      datasets: datasets.filter((dataset) => dataset.data.length > 0)},
    options: {
      indexAxis: "y",
      scales: {
        x: axis("cycle", {min: instructions[0][0], max: instructions[instructions.length - 1][1],
          ticks: {precision: 0}}),
        y: {ticks: {autoSkip: false, crossAlign: "far", callback: (row) => instructions[row][2]}},
      },
      plugins: {tooltip: {callbacks: {
        title: ([{raw}]) => `cycles ${raw.x[0]} to ${raw.x[1]}`, label: ({raw}) => raw.text}}},
    },
  });
}

byId("bus-section").hidden = !data.call;
if (data.call) {
  drawBus(data.call);
}
