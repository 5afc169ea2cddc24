// What every report shares: its data, elements that hold text, tables and charts.
/* global Chart */
/* exported data, byId, element, svg, setText, setTitle, showFigures, formatted, percent, colour,
   showTable, drawChart, drawBars, fillPicker, axis, brief, sum, distinct, barLabels */
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.locale = "en-US";
Chart.defaults.color = "#39434f";
Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.plugins.legend.position = "bottom";
Chart.defaults.plugins.legend.labels.boxWidth = 12;

const byId = (id) => document.getElementById(id);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const distinct = (values) => [...new Set(values)];
const percent = (part, whole) => `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
const brief = (text, most) => text.length > most ? `${text.slice(0, most - 1)}…` : text;

/** Children that are strings become text, never markup. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** An element with no text is hidden. */
function setText(id, text) {
  byId(id).textContent = text || "";
  byId(id).hidden = !text;
}

function setTitle(title) {
  document.title = `${title} - callsim`;
  setText("title", title);
}

function formatted(value) {
  if (typeof value !== "number") {
    return value === null || value === undefined ? "" : String(value);
  }
  const digits = Math.abs(value) < 1 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 2};
  return value.toLocaleString("en-US", digits);
}

/** The row of large numbers under the title, from [value, caption] pairs. */
function showFigures(figures) {
  byId("figures").replaceChildren(...figures.map(
    ([value, caption]) => element("div", {}, element("b", {}, formatted(value)), caption)));
}

const palette = [
  "#3b76b8", "#ee8a2e", "#4c9f58", "#d4504c", "#8d6bb8", "#3aa9b3", "#dfb92c", "#d87bb5",
  "#8f6248", "#7d8894", "#9cc2e8", "#f7c08a", "#a3d39b", "#f0a3a0", "#c7b3e0", "#1f4570",
];

function colour(index) {
  return palette[index] || `hsl(${(index * 137.5) % 360}, 50%, ${40 + (index % 3) * 12}%)`;
}

function compareCells(a, b) {
  return typeof a === "number" && typeof b === "number"
    ? a - b : formatted(a).localeCompare(formatted(b), "en", {numeric: true});
}

function tableHead(headings, classes, order, sortBy) {
  return element("tr", {}, ...headings.map((heading, column) => {
    const button = element("button", {title: "Sort by this column"}, heading);
    button.onclick = () => sortBy(column);
    const sort = order.sign > 0 ? "ascending" : "descending";
    return element("th", {class: classes[column],
      "aria-sort": column === order.column ? sort : "none"}, button);
  }));
}

/** A table that sorts by any column, and shows a long one a part at a time. */
function showTable(id, headings, rows, order = {column: -1, sign: 1}, shown = 100) {
  const isNumber = (cell) => typeof cell === "number" || /^[\d.]+%$/.test(cell);
  const classes = headings.map((_, at) => rows.some((row) => isNumber(row[at])) ? "number" : "");
  const sortBy = (column) => {
    const sign = column === order.column ? -order.sign : 1;
    const sorted = [...rows].sort((a, b) => sign * compareCells(a[column], b[column]));
    showTable(id, headings, sorted, {column, sign}, shown);
  };
  const body = rows.slice(0, shown).map((row) => element("tr", {}, ...row.map((cell, column) =>
    element("td", {class: classes[column], title: formatted(cell)}, formatted(cell)))));
  const more = element("button", {}, `Show more of the ${formatted(rows.length)} rows`);
  more.onclick = () => showTable(id, headings, rows, order, 4 * shown);
  more.hidden = rows.length <= shown;
  byId(id).replaceChildren(
    element("table", {}, element("thead", {}, tableHead(headings, classes, order, sortBy)),
      element("tbody", {}, ...body)), more);
}

function fillPicker(picker, choices, chosen) {
  picker.replaceChildren(...choices.map((choice) => element("option", {value: choice}, choice)));
  picker.value = chosen;
}

const axis = (text, options = {}) => ({title: {display: Boolean(text), text}, ...options});

/** Replaces whatever chart the canvas holds. */
function drawChart(id, config) {
  const old = Chart.getChart(id);
  if (old) {
    old.destroy();
  }
  return new Chart(id, config);
}

/** Writes each bar's caption at its end. */
const barCaptions = (captions) => ({
  afterDatasetsDraw({ctx, data: {datasets}, scales: {x, y}}) {
    ctx.save();
    ctx.fillStyle = Chart.defaults.color;
    ctx.font = `12px ${Chart.defaults.font.family}`;
    ctx.textBaseline = "middle";
    captions.forEach((caption, bar) => {
      const end = sum(datasets.map((dataset) => dataset.data[bar] || 0));
      ctx.fillText(caption, x.getPixelForValue(end) + 5, y.getPixelForValue(bar));
    });
    ctx.restore();
  },
});

/** Writes within each bar of the first dataset, where there is room. */
const barLabels = (textOf) => ({
  afterDatasetsDraw(chart) {
    const {ctx} = chart;
    ctx.save();
    ctx.fillStyle = "#1d2530";
    ctx.font = `12px ${Chart.defaults.font.family}`;
    ctx.textBaseline = "middle";
    chart.getDatasetMeta(0).data.forEach(({base, x, y}, index) => {
      const letters = Math.floor((x - base - 6) / 7);
      if (letters >= 3) {
        ctx.fillText(brief(textOf(chart.data.datasets[0].data[index]), letters), base + 4, y);
      }
    });
    ctx.restore();
  },
});

/** Horizontal bars, each stacked from the datasets; a caption defaults to the bar's sum. */
function drawBars(id, labels, datasets, {unit = "", captions, max} = {}) {
  const hasLegend = datasets.some((dataset) => dataset.label);
  const sums = labels.map((_, bar) => sum(datasets.map((dataset) => dataset.data[bar] || 0)));
  const texts = captions || sums.map(formatted);
  byId(id).parentNode.style.height = `${24 * labels.length + (hasLegend ? 110 : 56)}px`;
  drawChart(id, {
    type: "bar",
    data: {labels: labels.map((label) => brief(label, 36)), datasets},
    options: {
      indexAxis: "y",
      layout: {padding: {right: 10 + 7 * Math.max(0, ...texts.map((text) => text.length))}},
      scales: {
        x: axis(unit, {stacked: true, max,
          ticks: {maxRotation: 0, maxTicksLimit: 8, autoSkipPadding: 24,
            format: {notation: "compact", maximumFractionDigits: 2}}}),
        y: {stacked: true, grid: {display: false}, ticks: {autoSkip: false}},
      },
      plugins: {legend: {display: hasLegend, onClick: null}},
    },
    plugins: [barCaptions(texts)],
  });
}
