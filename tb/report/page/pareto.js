// A study's Pareto fronts: one for each piece of work, since only its points do the same.
/* global data, points, byId, setText, formatted, isNumber, counted, brief, colour, drawChart,
   showTable, chosenRows, scaleFor, dots */
/* exported drawPareto, showFront */
"use strict";

const [paretoX, paretoY] = data.pareto || [];
const isInTime = [paretoX, paretoY].some((name) => /microseconds/.test(name));
const frontColumns = [...(data.work || ["program"]), ...(isInTime ? [] : ["machine"])].filter(
  (name) => points.axes.includes(name) && name !== paretoX && name !== paretoY);

/** Points that tie are all on the front. */
function frontOf(places) {
  const front = [];
  for (const place of [...places].sort((a, b) => a.x - b.x || a.y - b.y)) {
    const last = front[front.length - 1];
    if (!last || place.y < last.y || (place.y === last.y && place.x === last.x)) {
      front.push(place);
    }
  }
  return front;
}

function chosenFronts() {
  const [x, y] = [paretoX, paretoY].map((name) => points.reader(name));
  const rows = chosenRows(points).filter(
    (row) => points.isGood(row) && isNumber(x(row)) && isNumber(y(row)));
  return points.grouped(rows, frontColumns).map(({id, rows: own}) => {
    const places = own.map((row) => ({x: x(row), y: y(row), row}));
    return {id, places, front: frontOf(places)};
  });
}

function frontDataset({id, front}) {
  return {label: brief(points.describe(front[0].row, frontColumns), 90) || "the front",
    data: front, showLine: true, stepped: "before", pointRadius: 4.5, borderWidth: 2, clip: 6,
    borderColor: colour(id), backgroundColor: colour(id)};
}

function drawPareto() {
  const fronts = chosenFronts();
  const places = fronts.flatMap((each) => each.places);
  const onFront = new Set(fronts.flatMap((each) => each.front));
  const isPlain = fronts.length > 24 || onFront.size > 2000;
  const marks = (label, backgroundColor, some) => ({label, backgroundColor, borderWidth: 0, clip: 6,
    ...(some.length > 2000 ? {data: [], dots: some} : {data: some})});
  byId("pareto-section").hidden = places.length === 0;
  setText("pareto-note", `No other point beats these ${formatted(onFront.size)} in both ` +
    `${paretoX} and ${paretoY}.` + (frontColumns.length === 0 ? ""
    : ` A point competes only with those of its own ${frontColumns.join(" and ")}, so this is ` +
      `${counted(fronts.length, "front")}.`));
  const label = ({raw}) =>
    `${points.describe(raw.row, points.axes)}: ${formatted(raw.x)}, ${formatted(raw.y)}`;
  drawChart("pareto", {
    type: "scatter",
    data: {datasets: [
      ...(isPlain ? [marks("on a front", colour(3), [...onFront])] : fronts.map(frontDataset)),
      marks("beaten", "#7d889470", places.filter((place) => !onFront.has(place)))]},
    options: {
      scales: {x: scaleFor(points, paretoX, places.map((place) => place.x)),
        y: scaleFor(points, paretoY, places.map((place) => place.y))},
      plugins: {tooltip: {callbacks: {label}}},
    },
    plugins: [dots],
  });
}

function showFront() {
  showTable("front", points.tableColumns([...points.axes, paretoX, paretoY].filter(Boolean)),
    chosenFronts().flatMap((each) => each.front).map((place) => place.row));
}
