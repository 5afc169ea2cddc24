// A study's curves: one column against another.
/* global data, byId, setText, formatted, isNumber, counted, distinct, brief, colour, themed, axis,
   drawChart, painter, whiskers, extentOf, picked, isTicked, hiddenBy, meaningOf, withUnit,
   chosenTable, chosenRows */
/* exported drawCurves, scaleFor, dots */
"use strict";

const mostCurves = 48;
const mostCategories = 200;
const mostMarks = 2000;
const neverJoined = ["program", "machine", "board", "config", "arguments", "root", "input"];

/** The study's series, and any other axis without which a curve would pass an x twice. */
function seriesFor(table, x) {
  const series = distinct([...(data.series || []), ...neverJoined])
    .filter((name) => name !== x && table.columns.has(name) && table.groupsBy([name]).count > 1);
  const count = (names) => table.groupsBy([x, ...names]).count;
  for (const name of table.axes) {
    if (count([...series, name]) > count(series)) {
      series.push(name);
    }
  }
  return series;
}

/** Paints each dataset's `dots`. Thousands of marks would take the library too long. */
const dots = painter((ctx, {data: {datasets}, scales}) => {
  for (const dataset of datasets) {
    ctx.fillStyle = dataset.backgroundColor;
    for (const {x, y} of dataset.dots || []) {
      ctx.fillRect(scales.x.getPixelForValue(x) - 1.5, scales.y.getPixelForValue(y) - 1.5, 3, 3);
    }
  }
});

const baselineLine = painter((ctx, {chartArea: {left, right}, scales: {y}}) => {
  ctx.setLineDash([2, 3]);
  ctx.strokeRect(left, y.getPixelForValue(1), right - left, 0);
});

/** A few values of an axis of the study are its ticks; a logarithmic scale's would miss them. */
function scaleFor(table, name, values, isLogarithmic = false) {
  const [least, most] = extentOf(values);
  const scale = axis(withUnit(name), {type: isLogarithmic ? "logarithmic" : "linear",
    ticks: {maxRotation: 0, autoSkipPadding: 12},
    ...(values.length > 0 ? {suggestedMin: least, suggestedMax: most} : {})});
  if (table.chosenNames.includes(name)) {
    const few = distinct(values).sort((a, b) => a - b);
    scale.ticks.callback = (value) => String(Number(value.toPrecision(15)));
    if (few.length > 1 && few.length <= 20) {
      Object.assign(scale, {min: least, max: most, afterBuildTicks(built) {
        built.ticks = few.map((value) => ({value}));
      }});
    }
  }
  return scale;
}

/** What is drawn, as the reader has chosen it. */
class Plot {
  constructor() {
    const table = this.table = chosenTable();
    const known = (names) => distinct(names.filter((name) => table.columns.has(name)));
    const figures = table.names.filter(
      (name) => !table.chosenNames.includes(name) && table.isNumeric(name));
    this.x = picked("x", known([data.x, ...table.axes, ...figures, "machine"]));
    this.y = picked("y", known([data.y, "ratio", ...figures, "status"]));
    this.across = table.reader(this.x);
    this.rows = chosenRows(table).filter((row) => this.across(row) !== null);
    this.values = distinct(this.rows.map(this.across));
    this.isCategory = !this.values.every(isNumber);
    if (!this.isCategory) {
      this.values.sort((a, b) => a - b);
    }
    this.ranks = new Map(this.values.map((value, rank) => [value, rank]));
    this.series = seriesFor(table, this.x);
  }

  /** Those of the rows that have a figure, from left to right. */
  pointsOf(rows, y) {
    const [up, low, high] = [y, `${y}_interval.low`, `${y}_interval.high`]
      .map((name) => this.table.reader(name));
    return rows.filter((row) => this.table.isGood(row) && isNumber(up(row))).map((row) => ({
      x: this.across(row), y: up(row), rank: this.ranks.get(this.across(row)),
      interval: low(row) === null ? null : [low(row), high(row)],
    })).sort((a, b) => a.rank - b.rank);
  }

  /** A line breaks where its point failed, or where it lacks a value that the study tried. */
  withGaps(points) {
    if (!this.table.axes.includes(this.x)) {
      return points;
    }
    return points.flatMap((point, at) => at > 0 && point.rank > points[at - 1].rank + 1
      ? [{x: this.values[point.rank - 1], y: null}, point] : [point]);
  }

  /** Of a crowded line, the ends and the extremes in each thousandth of the chart's width. */
  outlineOf(points, isLogarithmic) {
    const place = isLogarithmic ? Math.log : Number;
    const [left, right] = [this.values[0], this.values[this.values.length - 1]].map(place);
    const strips = [];
    for (const point of points) {
      const at = Math.floor(1000 * (place(point.x) - left) / (right - left));
      (strips[at] = strips[at] || []).push(point);
    }
    return strips.flatMap((strip) => {
      const gap = strip.find((point) => point.y === null);
      const byHeight = gap ? [] : [...strip].sort((a, b) => a.y - b.y);
      return distinct([strip[0], gap, byHeight[0], byHeight.pop(), strip[strip.length - 1]])
        .filter(Boolean).sort((a, b) => a.x - b.x);
    });
  }

  datasetOf({id, label, points, style}, {isCrowded, isLogarithmic}) {
    const dataset = {label, borderColor: colour(id), backgroundColor: colour(id)};
    let shown;
    if (this.isCategory) {
      shown = points.filter((point) => point.rank < mostCategories)
        .map((point) => ({...point, x: this.table.writer(this.x)(point.x)}));
    } else {
      const line = passesTwice(points) ? points : this.withGaps(points);
      shown = isCrowded ? this.outlineOf(line, isLogarithmic) : line;
      Object.assign(dataset, {borderWidth: 2, showLine: !passesTwice(points), clip: 6,
        pointRadius: isCrowded ? 0 : points.length > 60 ? 1.5 : 3.5, dots: isCrowded ? points : [],
        // Curves often coincide, and their marks still tell them apart.
        pointStyle: ["circle", "rect", "triangle", "rectRot"][id % 4]});
    }
    return {...dataset, data: shown, intervals: shown.map((point) => point.interval), ...style};
  }

  curves() {
    return this.table.grouped(this.rows, this.series).map(({id, rows}, at) => at >= mostCurves ? {}
      : {id, label: this.table.describe(rows[0], this.series) || this.y,
        points: this.pointsOf(rows, this.y)});
  }

  /** The study's second column, dashed; one curve serves all the series that agree on it. */
  curvesBeside() {
    const {table, x, series} = this;
    if (this.y !== data.y || !table.columns.has(data.beside)) {
      return [];
    }
    const known = this.rows.filter((row) => isNumber(table.reader(data.beside)(row)));
    const varied = series.filter((name) => {
      const others = [x, ...series.filter((other) => other !== name)];
      return table.grouped(known, [...others, data.beside]).length >
        table.grouped(known, others).length;
    });
    const ink = themed("ink");
    return table.grouped(known, varied).slice(0, mostCurves).map(({rows}) => ({
      id: 0,
      label: [data.beside, table.describe(rows[0], varied)].filter(Boolean).join(": "),
      points: this.pointsOf(table.grouped(rows, [x]).map((same) => same.rows[0]), data.beside),
      style: {borderColor: ink, backgroundColor: ink, borderDash: [6, 4], pointRadius: 0},
    }));
  }
}

function passesTwice(points) {
  return points.some((point, at) => at > 0 && point.rank === points[at - 1].rank);
}

/** A box that cannot apply is shown as it does apply. */
function tickedIf(isPossible, id, atFirst, otherwise = false) {
  const isOn = isTicked(id, atFirst);
  Object.assign(byId(id), {disabled: !isPossible, checked: isPossible ? isOn : otherwise});
  return byId(id).checked;
}

function showCurveNotes(plot, count, shown) {
  const lacking = plot.rows.filter((row) => !plot.table.isGood(row)).length;
  const title = plot.rows.length ? `${plot.y} against ${plot.x}` : "No point has these values";
  setText("curves-title", title);
  byId("curves").setAttribute("aria-label", title);
  setText("curves-meaning", [meaningOf(plot.y),
    plot.table.columns.has(`${plot.y}_interval.low`) && "The whiskers are 95% intervals.",
    /^ratios?\b/.test(plot.y) && "The dotted line is the baseline."].filter(Boolean).join(" "));
  setText("curves-note", [
    count > mostCurves &&
      `These are the first ${mostCurves} of ${formatted(count)} curves. Choose values above.`,
    plot.isCategory && plot.values.length > mostCategories &&
      `These are the first ${mostCategories} of ${formatted(plot.values.length)} values.`,
    lacking > 0 && `The chart lacks ${counted(lacking, "point")} that failed.`,
    shown.some((curve) => passesTwice(curve.points)) &&
      "Some points of one curve share a place across, so they are not joined.",
  ].filter(Boolean).join("\n"));
}

function drawCurves() {
  const plot = new Plot();
  const all = plot.curves();
  const offered = [...all.slice(0, mostCurves), ...plot.curvesBeside()];
  const isHidden = hiddenBy("legend", offered.map(({id, label, style}) => (
    {key: label, label: brief(label, 90), colour: style ? style.borderColor : colour(id)})));
  const shown = offered.filter((curve) => !isHidden(curve.label));
  const drawn = shown.flatMap((curve) => curve.points);
  const isRatio = /^ratios?\b/.test(plot.y);
  const heights = drawn.flatMap((point) => point.interval || point.y).concat(isRatio ? 1 : []);
  const isLogarithmic = tickedIf(!plot.isCategory && plot.values[0] > 0, "log-x", !!data.log_x);
  // A bar's length is its figure, so bars always start at zero.
  const isLogY = tickedIf(!plot.isCategory && extentOf(heights)[0] > 0, "log-y");
  const beginAtZero = tickedIf(!plot.isCategory && !isLogY, "from-zero", false, plot.isCategory);
  const isCrowded = drawn.length > mostMarks && plot.values.length > 1;
  showCurveNotes(plot, all.length, shown);
  drawChart("curves", {
    type: plot.isCategory ? "bar" : "line",
    data: {
      labels: plot.isCategory
        ? plot.values.slice(0, mostCategories).map(plot.table.writer(plot.x)) : undefined,
      datasets: shown.map((curve) => plot.datasetOf(curve, {isCrowded, isLogarithmic})),
    },
    options: {
      interaction: {mode: "nearest", intersect: false},
      scales: {
        x: plot.isCategory ? axis(plot.x)
          : scaleFor(plot.table, plot.x, plot.values, isLogarithmic),
        y: {...scaleFor(plot.table, plot.y, heights, isLogY), beginAtZero},
      },
      plugins: {tooltip: {callbacks: {
        title: ([{raw}]) => `${plot.x} = ${plot.table.writer(plot.x)(raw.x)}`}}},
    },
    plugins: [dots, whiskers, ...(isRatio ? [baselineLine] : [])],
  }, {hasLegend: false});
}
