// The points of a study: curves, the Pareto front and the table.
/* global data, byId, element, setText, setTitle, showFigures, formatted, colour, showTable,
   drawChart, fillPicker, axis, distinct, brief */
"use strict";

const mostCurves = 48;
const columnIndex = new Map(data.columns.map((column, index) => [column, index]));
const cell = (row, column) => columnIndex.has(column) ? row[columnIndex.get(column)] : null;
const isNumber = (value) => typeof value === "number";
const valuesOf = (rows, column) => distinct(rows.map((row) => cell(row, column)));
const good = data.rows.filter((row) => cell(row, "status") === "ok");
const axes = data.axes || [];
const givenSeries = data.series || [];
const filters = new Map();

const chosenRows = (rows) => rows.filter(
  (row) => [...filters].every(([column, value]) => cell(row, column) === value));

/** A bare number would not say what it is. */
function describe(row, columns) {
  return columns.filter((column) => cell(row, column) !== null).map((column) => {
    const value = cell(row, column);
    const isBare = typeof value !== "string" || /^(true|false|\d+)$/.test(value);
    return isBare ? `${column} = ${formatted(value)}` : value;
  }).join(", ");
}

function grouped(rows, columns) {
  const groups = new Map();
  for (const row of rows) {
    const key = JSON.stringify(columns.map((column) => cell(row, column)));
    groups.set(key, groups.get(key) || []);
    groups.get(key).push(row);
  }
  return [...groups.values()];
}

/** The study's series, and any other axis without which a curve would pass an x twice. */
function seriesFor(rows, x) {
  const series = givenSeries.filter((column) => column !== x);
  const count = (columns) => grouped(rows, [x, ...columns]).length;
  for (const column of axes) {
    if (count([...series, column]) > count(series)) {
      series.push(column);
    }
  }
  return series;
}

function curveOf(rows, index, {x, y, series, isCategory}) {
  const points = rows.map((row) => ({
    x: isCategory ? formatted(cell(row, x)) : cell(row, x), y: cell(row, y)}));
  return {
    label: brief(describe(rows[0], series), 70) || y,
    data: isCategory ? points : points.sort((a, b) => a.x - b.x),
    borderColor: colour(index),
    backgroundColor: colour(index),
    borderWidth: isCategory ? 0 : 2,
    pointRadius: rows.length > 60 ? 1 : 3.5,
    // Curves often coincide, and their marks still tell them apart.
    pointStyle: ["circle", "rect", "triangle", "rectRot"][index % 4],
  };
}

/** The study's second column, dashed; one curve serves all the series that agree on it. */
function curvesBeside(rows, x, series, isCategory) {
  const y = data.beside;
  const known = rows.filter((row) => isNumber(cell(row, y)));
  const varied = series.filter((column) => {
    const others = [x, ...series.filter((other) => other !== column)];
    return grouped(known, [...others, y]).length > grouped(known, others).length;
  });
  return grouped(known, varied).slice(0, mostCurves).map((curve) => ({
    ...curveOf(grouped(curve, [x]).map(([row]) => row), 0, {x, y, series: varied, isCategory}),
    label: [y, describe(curve[0], varied)].filter(Boolean).join(": "),
    borderColor: "#1d2530", backgroundColor: "#1d2530", borderDash: [6, 4], pointRadius: 0,
  }));
}

/** A few values of x are its ticks; a logarithmic scale's own would miss them. */
function scaleFor(column, isLogarithmic, values) {
  const scale = axis(column, {type: isLogarithmic ? "logarithmic" : "linear"});
  if (values && values.length > 1 && values.length <= 20 && axes.includes(column)) {
    scale.min = Math.min(...values);
    scale.max = Math.max(...values);
    scale.afterBuildTicks = (built) => {
      built.ticks = values.sort((a, b) => a - b).map((value) => ({value}));
    };
    scale.ticks = {callback: formatted, maxRotation: 0};
  }
  return scale;
}

function drawCurves() {
  const [x, y] = [byId("x").value, byId("y").value];
  const rows = chosenRows(good).filter((row) => cell(row, x) !== null && isNumber(cell(row, y)));
  const values = valuesOf(rows, x);
  const isCategory = !values.every(isNumber);
  const series = seriesFor(rows, x);
  const curves = grouped(rows, series);
  const isLogarithmic = (id, column) => {
    byId(id).disabled = !rows.every((row) => isNumber(cell(row, column)) && cell(row, column) > 0);
    return byId(id).checked && !byId(id).disabled;
  };
  const across = scaleFor(x, isLogarithmic("log-x", x), values);
  const up = scaleFor(y, isLogarithmic("log-y", y));
  setText("curves-title", rows.length ? `${y} against ${x}` : "No point has these values");
  setText("curves-note", curves.length > mostCurves &&
    `These are the first ${mostCurves} of ${curves.length} curves. Choose values above for fewer.`);
  drawChart("curves", {
    type: isCategory ? "bar" : "line",
    data: {
      labels: isCategory ? values.map(formatted) : undefined,
      datasets: [...curves.slice(0, mostCurves).map(
        (curve, index) => curveOf(curve, index, {x, y, series, isCategory})),
      ...(y === data.y ? curvesBeside(rows, x, series, isCategory) : [])],
    },
    options: {
      interaction: {mode: "nearest", intersect: false},
      scales: {x: isCategory ? axis(x) : across, y: {...up, beginAtZero: up.type === "linear"}},
      plugins: {legend: {display: series.length > 0 || Boolean(data.beside),
        labels: {usePointStyle: true}}},
    },
  });
}

/** Points that tie are all on the front. */
function frontOf(points) {
  const front = [];
  for (const point of [...points].sort((a, b) => a.x - b.x || a.y - b.y)) {
    const last = front[front.length - 1];
    if (!last || point.y < last.y || (point.y === last.y && point.x === last.x)) {
      front.push(point);
    }
  }
  return front;
}

function drawPareto() {
  const [x, y] = data.pareto || [];
  const points = chosenRows(good).map((row) => ({x: cell(row, x), y: cell(row, y), row}))
    .filter((point) => isNumber(point.x) && isNumber(point.y));
  const front = frontOf(points);
  const onFront = new Set(front);
  byId("pareto-section").hidden = points.length === 0;
  setText("pareto-note", `No other point beats these ${front.length} in both ${x} and ${y}.`);
  const label = ({raw}) => `${describe(raw.row, axes)}: ${formatted(raw.x)}, ${formatted(raw.y)}`;
  drawChart("pareto", {
    type: "scatter",
    data: {datasets: [
      {label: "the front", data: front, showLine: true, stepped: "before", pointRadius: 5,
        borderWidth: 2, borderColor: colour(3), backgroundColor: colour(3)},
      {label: "beaten", data: points.filter((point) => !onFront.has(point)),
        backgroundColor: "#7d889480", borderWidth: 0},
    ]},
    options: {scales: {x: axis(x), y: axis(y)}, plugins: {tooltip: {callbacks: {label}}}},
  });
  showColumns("front", distinct([...axes, x, y]), front.map((point) => point.row));
}

function showColumns(id, columns, rows) {
  showTable(id, columns, rows.map((row) => columns.map((column) => cell(row, column))));
}

function drawAll() {
  drawCurves();
  drawPareto();
  showColumns("table", data.columns, chosenRows(data.rows));
}

function addFilter(column) {
  const values = valuesOf(data.rows, column);
  const picker = element("select", {});
  fillPicker(picker, ["(all)", ...values.map(formatted)], "(all)");
  picker.onchange = () => {
    if (picker.selectedIndex === 0) {
      filters.delete(column);
    } else {
      filters.set(column, values[picker.selectedIndex - 1]);
    }
    drawAll();
  };
  byId("filters").append(element("label", {}, `${column} `, picker));
}

function setUpPickers() {
  const numeric = data.columns.filter((column) => good.some((row) => isNumber(cell(row, column))));
  const pick = (id, given, columns) => {
    const choices = distinct([given, ...columns].filter(Boolean));
    fillPicker(byId(id), choices, choices[0]);
  };
  pick("x", data.x, [...axes, ...numeric]);
  pick("y", data.y, numeric.filter((column) => !axes.includes(column)));
  byId("log-x").checked = Boolean(data.log_x);
  for (const id of ["x", "y", "log-x", "log-y"]) {
    byId(id).onchange = drawCurves;
  }
  axes.forEach(addFilter);
}

setTitle(data.title || "A study");
showFigures([[data.count, "points"], [data.failed, "failed"],
  ...axes.slice(0, 4).map((column) => [valuesOf(data.rows, column).length, `of ${column}`])]);
setText("sampled", data.rows.length < data.count && `This page holds ` +
  `${formatted(data.rows.length)} of the points: the Pareto front and a sample of the others. ` +
  "The CSV file has them all.");
byId("lengths").hidden = valuesOf(good, "machine").filter(Boolean).length < 2;
setText("command", data.command);
setText("study", data.study);
byId("failures-section").hidden = good.length === data.rows.length;
showColumns("failures", [...axes, "error"], data.rows.filter(
  (row) => cell(row, "status") !== "ok"));
setUpPickers();
drawAll();
