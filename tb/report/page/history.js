// The depth of calls and the spills, over time.
/* global data, stats, byId, button, setText, formatted, counted, colour, drawChart, axis, painter,
   draw, showTable, fieldColumn, procedureName, stepTo */
"use strict";

const moments = data.history.intervals.map(([least, most, spilled, filled, chief], at, all) => {
  const [, , spilledBefore, filledBefore] = all[at - 1] || [0, 0, 0, 0];
  return {cycle: at * data.history.interval, least, most, chief,
    spilled: spilled - spilledBefore, filled: filled - filledBefore};
});
const span = counted(data.history.interval, "cycle");

function overTime(label, field, index, more) {
  const points = moments.map((moment) => ({x: moment.cycle, y: moment[field]}));
  return {label, data: [...points, {x: stats.cycles, y: points[points.length - 1].y}],
    stepped: true, borderColor: colour(index), backgroundColor: colour(index), borderWidth: 1.5,
    pointRadius: 0, ...more};
}

const timeOptions = (unit) => ({
  interaction: {mode: "index", intersect: false},
  scales: {
    x: axis("cycle",
      {type: "linear", max: stats.cycles, ticks: {maxRotation: 0, autoSkipPadding: 20}}),
    y: axis(unit, {beginAtZero: true, grace: "10%", ticks: {precision: 0}}),
  },
});

function drawDepth() {
  setText("history-note", data.history.interval > 1 && `Each point stands for ${span}.`);
  drawChart("history", {type: "line", options: timeOptions("calls deep"), data: {datasets: [
    overTime("least depth", "least", 10),
    overTime("greatest depth", "most", 0, {fill: {target: "-1", above: `${colour(0)}55`}})]}});
}

const blame = ([place, words]) => `${procedureName(place)} (${counted(words, "word")})`;

function visit(cycle) {
  setText("spills-elsewhere", !stepTo(cycle) && `The page has no steps at cycle ` +
    `${formatted(cycle)}. Make it again with --report-at ${cycle} to step through them.`);
}

const burstMarks = painter((ctx, {scales: {x}, chartArea: {top, bottom}}) => {
  data.bursts.forEach(({from, to}, at) => {
    const left = x.getPixelForValue(from);
    ctx.globalAlpha = 0.15;
    ctx.fillRect(left, top, Math.max(2, x.getPixelForValue(to) - left), bottom - top);
    ctx.globalAlpha = 1;
    ctx.fillText(at + 1, left + 3, top + 8 + 12 * at);
  });
});

function drawSpills() {
  const momentOf = (index) => moments[Math.min(index, moments.length - 1)];
  const footer = ([{dataIndex}]) => momentOf(dataIndex).chief
    ? `most on entering ${blame(momentOf(dataIndex).chief)}` : "";
  setText("spills-note", "A spill moves a word from the register stack to memory, and a fill " +
    `brings one back. Each point counts the words of ${span}. Point at one to see for whom they ` +
    "moved, and click to go to its steps.");
  drawChart("spills", {
    type: "line",
    data: {datasets: [overTime("spilled", "spilled", 3), overTime("filled", "filled", 2)]},
    options: {...timeOptions("words"), plugins: {tooltip: {callbacks: {footer}}},
      onClick: (_, [hit]) => hit && setTimeout(visit, 0, momentOf(hit.index).cycle)},
    plugins: [burstMarks],
  });
}

function showBursts() {
  showTable("bursts", [
    {name: "burst", value: (burst) => data.bursts.indexOf(burst) + 1, text: (number, {from}) =>
      button(`burst-${number}`, `Step through ${number}`, () => visit(from))},
    fieldColumn("words"),
    {name: "most on entering", value: (burst) => blame(burst.chief)},
    fieldColumn("from", "from cycle"), fieldColumn("to", "to cycle"),
  ], data.bursts);
}

draw(drawDepth);
byId("spills-section").hidden = data.bursts.length === 0;
if (data.bursts.length > 0) {
  draw(drawSpills);
  draw(showBursts);
}
