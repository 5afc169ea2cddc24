// Charts in the page's theme, each with a legend and a way to save it.
/* global Chart, byId, element, button, formatted, brief, sum, saveFile, narrowScreen */
/* exported colour, themed, axis, drawChart, drawBars, rowsOf, painter, whiskers, extentOf */
"use strict";

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = "en-US";
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
// The legend is part of the page, where it can grow without squeezing the chart.
Chart.defaults.plugins.legend.display = false;

const smallFont = `12px ${Chart.defaults.font.family}`;
const palette = [
  "#3b82d0", "#ee8a2e", "#4c9f58", "#d4504c", "#9671c6", "#3aa9b3", "#c9a51c", "#d87bb5",
  "#a5714f", "#7d8894", "#9cc2e8", "#f7c08a", "#a3d39b", "#f0a3a0", "#c7b3e0", "#5f7fa8",
];

function colour(index) {
  return palette[index] || `hsl(${(index * 137.5) % 360}, 55%, ${42 + (index % 3) * 10}%)`;
}

/** One of the style sheet's colours. */
const themed = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

const axis = (text, options = {}) => ({title: {display: Boolean(text), text}, ...options});

/** The least and the greatest of any number of numbers. */
const extentOf = (numbers) => numbers.reduce(
  ([least, most], number) => [Math.min(least, number), Math.max(most, number)],
  [Infinity, -Infinity]);

/** A plugin that paints over the datasets, by default in the colour of text. */
const painter = (paint) => ({
  afterDatasetsDraw(chart) {
    const {ctx} = chart;
    ctx.save();
    ctx.fillStyle = ctx.strokeStyle = themed("ink");
    Object.assign(ctx, {font: smallFont, textBaseline: "middle", lineWidth: 1});
    paint(ctx, chart);
    ctx.restore();
  },
});

/** Draws each dataset's `intervals`, which hold a [low, high] or nothing for each of its points. */
const whiskers = painter((ctx, chart) => {
  const isLevel = chart.options.indexAxis === "y";
  const scale = chart.scales[isLevel ? "x" : "y"];
  const place = (along, across) => isLevel ? [along, across] : [across, along];
  const line = (from, to) => [ctx.moveTo(...place(...from)), ctx.lineTo(...place(...to))];
  ctx.beginPath();
  chart.data.datasets.forEach(({intervals = []}, index) => intervals.forEach((interval, at) => {
    if (interval) {
      const middle = chart.getDatasetMeta(index).data[at][isLevel ? "y" : "x"];
      const ends = interval.map((value) => scale.getPixelForValue(value));
      line([ends[0], middle], [ends[1], middle]);
      ends.forEach((end) => line([end, middle - 4], [end, middle + 4]));
    }
  }));
  ctx.stroke();
});

const legendOf = (chart) => chart.data.datasets.filter((dataset) => dataset.label);

/** The chart on the page's background, with its name and legend. */
function pictureOf(chart) {
  const ratio = chart.currentDevicePixelRatio;
  const legend = legendOf(chart);
  const height = chart.height + 40 + 18 * legend.length;
  const canvas = element("canvas", {width: ratio * (chart.width + 20), height: ratio * height});
  const ctx = canvas.getContext("2d");
  const box = (fill, ...sides) => Object.assign(ctx, {fillStyle: fill}).fillRect(...sides);
  const write = (text, x, y) => Object.assign(ctx, {fillStyle: themed("ink"), font: smallFont})
    .fillText(text, x, y, chart.width - x);
  ctx.scale(ratio, ratio);
  box(themed("paper"), 0, 0, chart.width + 20, height);
  write(chart.canvas.getAttribute("aria-label"), 10, 18);
  ctx.drawImage(chart.canvas, 10, 28, chart.width, chart.height);
  legend.forEach(({label, backgroundColor}, at) => {
    box(backgroundColor, 10, chart.height + 34 + 18 * at, 12, 12);
    write(label, 28, chart.height + 44 + 18 * at);
  });
  return canvas;
}

function swatch({label, backgroundColor}) {
  const mark = element("i", {});
  mark.style.background = backgroundColor;
  return element("span", {class: "swatch"}, mark, label);
}

/** Replaces whatever chart the canvas holds. */
function drawChart(id, config, {hasLegend = true} = {}) {
  const old = Chart.getChart(id);
  if (old) {
    old.destroy();
    byId(`${id}-tools`).remove();
  }
  Chart.defaults.color = themed("quiet");
  Chart.defaults.borderColor = themed("line");
  const chart = new Chart(id, config);
  byId(id).parentNode.after(element("div", {id: `${id}-tools`, class: "tools"},
    ...(hasLegend ? legendOf(chart).map(swatch) : []),
    button(`${id}-picture`, "Save as picture",
      () => pictureOf(chart).toBlob((blob) => saveFile(`${id}.png`, blob)))));
  return chart;
}

/** Sizes a chart of level bars. Labels that would not fit beside their bars go above them. */
function rowsOf(id, labels) {
  const isAbove = labels.some((label) => label.length > (narrowScreen.matches ? 12 : 34));
  byId(id).parentNode.style.height = `${(isAbove ? 36 : 23) * labels.length + 58}px`;
  const above = painter((ctx, {chartArea: {left}, scales: {y}, width}) => labels.forEach(
    (label, row) => ctx.fillText(brief(label, Math.floor(width / 5)), left + 3,
      y.getPixelForValue(row) - 15, width - left - 6)));
  return {
    scale: {stacked: true, grid: {display: false}, ticks: {display: !isAbove, autoSkip: false,
      crossAlign: "far", callback: (row) => labels[row]}},
    plugins: isAbove ? [above] : [],
    padding: isAbove ? 6 : 0,
  };
}

/** Level bars, each stacked from the datasets; a caption defaults to the bar's sum. */
function drawBars(id, labels, datasets, {unit = "", captions, max} = {}) {
  const sums = labels.map((_, bar) => sum(datasets.map((dataset) => dataset.data[bar] || 0)));
  const texts = captions || sums.map(formatted);
  const intervals = (datasets[0] || {}).intervals || [];
  const ends = sums.map((end, bar) => Math.max(0, intervals[bar] ? intervals[bar][1] : end));
  const rows = rowsOf(id, labels);
  const written = painter((ctx, {scales: {x, y}}) => texts.forEach((text, bar) =>
    ctx.fillText(text, x.getPixelForValue(ends[bar]) + 5, y.getPixelForValue(bar))));
  drawChart(id, {
    type: "bar",
    data: {labels, datasets},
    options: {
      indexAxis: "y",
      barThickness: 16,
      layout: {padding: {top: rows.padding,
        right: 10 + 7.5 * Math.max(0, ...texts.map((text) => text.length))}},
      scales: {
        x: axis(unit, {stacked: true, max, suggestedMax: Math.max(0, ...ends),
          ticks: {maxRotation: 0, maxTicksLimit: 8, autoSkipPadding: 24,
            format: {notation: "compact", maximumFractionDigits: 2}}}),
        y: rows.scale,
      },
    },
    plugins: [written, whiskers, ...rows.plugins],
  });
}
