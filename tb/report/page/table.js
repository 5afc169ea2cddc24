// Tables that sort by any column, show a long one a part at a time, and can be saved.
/* global byId, element, button, formatted, isNumber, counted, distinct, saveFile, choice, choose,
   meaningOf */
/* exported showTable, listColumns, fieldColumn */
"use strict";

const textOrder = new Intl.Collator("en", {numeric: true});
const isEmpty = (value) => value === null || value === undefined || value === "";

/** For rows that are arrays. */
const listColumns = (names) => names.map((name, at) => ({name, value: (row) => row[at]}));

/** For rows that are objects. */
const fieldColumn = (key, name = key) => ({name, value: (row) => row[key]});

/** Rows that are put last, and then empty cells, stay at the end in either direction. */
function sortedBy(column, sign, rows, isLast) {
  const values = rows.map(column.value);
  const texts = distinct(values.filter((value) => !isNumber(value)).map(String));
  const ranks = new Map(texts.sort(textOrder.compare).map((text, rank) => [text, rank]));
  const tierOf = (value) => isEmpty(value) ? 2 : isNumber(value) ? 0 : 1;
  return values.map((value, at) => ({row: rows[at], tier: 3 * isLast(rows[at]) + tierOf(value),
    key: isNumber(value) ? value : ranks.get(String(value))}))
    .sort((a, b) => a.tier - b.tier || sign * (a.key - b.key)).map(({row}) => row);
}

/** As in results.csv, an apostrophe keeps a spreadsheet from taking text for a formula. */
function csvCell(value) {
  if (typeof value !== "string") {
    return isEmpty(value) ? "" : String(value);
  }
  const text = /^[=+\-@\t\r\n]/.test(value) ? `'${value}` : value;
  return /[,;"\t\r\n]/.test(text) ? `"${text.replace(/"/g, '""')}"` : text;
}

function csvOf(columns, rows) {
  const line = (cells) => `${cells.map(csvCell).join()}\n`;
  return new Blob([line(columns.map(({name}) => name)),
    ...rows.map((row) => line(columns.map(({value}) => value(row))))], {type: "text/csv"});
}

function headingOf(id, column, at, order) {
  const sign = order.column === column ? order.sign : 0;
  const sort = button(`${id}-sort-${at}`, column.name,
    () => choose({[`${id}.sort`]: `${sign > 0 ? "-" : "+"}${column.name}`}));
  sort.title = meaningOf(column.name) || "Sort by this column";
  return element("th", {"aria-sort": ["descending", "none", "ascending"][sign + 1]}, sort);
}

function cellOf({value, text = formatted}, row) {
  const shown = text(value(row), row);
  return element("td", typeof shown === "string" && shown.length > 40 ? {title: shown} : {}, shown);
}

/** Call it in a drawing. A column is {name, value(row)}, and may have text(value, row). */
function showTable(id, columns, unsorted, {isLast = () => false} = {}) {
  const sort = choice(`${id}.sort`, "");
  const order = {column: columns.find(({name}) => name === sort.slice(1)),
    sign: sort[0] === "-" ? -1 : 1};
  const rows = order.column ? sortedBy(order.column, order.sign, unsorted, isLast) : unsorted;
  // The browser's time to lay a table out goes by its cells.
  const atFirst = Math.max(20, Math.min(100, Math.floor(2000 / columns.length)));
  const shown = rows.slice(0, Number(choice(`${id}.rows`)) || atFirst);
  const table = element("table", {},
    element("thead", {}, element("tr", {},
      ...columns.map((column, at) => headingOf(id, column, at, order)))),
    element("tbody", {}, ...shown.map(
      (row) => element("tr", {}, ...columns.map((column) => cellOf(column, row))))));
  columns.forEach(({value}, at) => {
    if (shown.some((row) => isNumber(value(row)))) {
      [...table.rows].forEach((row) => row.cells[at].classList.add("number"));
    }
  });
  const isPart = shown.length < rows.length;
  const more = button(`${id}-more`, "Show more",
    () => isPart && choose({[`${id}.rows`]: shown.length + atFirst}, {isSmall: true}));
  more.hidden = rows.length <= atFirst;
  more.setAttribute("aria-disabled", !isPart);
  const {scrollLeft = 0, scrollTop = 0} = byId(`${id}-rows`) || {};
  byId(id).replaceChildren(
    element("div", {id: `${id}-rows`, class: "scroll", tabindex: 0}, table),
    element("div", {class: "tools"},
      `${isPart ? `The first ${formatted(shown.length)} of ` : ""}${counted(rows.length, "row")}`,
      more, button(`${id}-csv`, "Save as CSV", () => saveFile(`${id}.csv`, csvOf(columns, rows)))));
  if (scrollLeft || scrollTop) {
    Object.assign(byId(`${id}-rows`), {scrollLeft, scrollTop});
  }
}
