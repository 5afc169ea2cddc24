// A study's page: its figures, doubts and tables.
/* global data, points, byId, setText, setTitle, showFigures, counted, showTable, draw, explain,
   chosenTable, chosenRows, showFilters, drawCurves, drawPareto, showFront */
"use strict";

/** The points that did not print what most of those with the same work did. */
function otherOutputs() {
  const work = (data.work || ["program"]).filter((name) => points.columns.has(name));
  const printed = points.reader("output_hash");
  const finished = points.all.filter((row) => points.isGood(row) && printed(row) !== null);
  return points.grouped(finished, work).flatMap(({rows}) => {
    const counts = new Map();
    rows.forEach((row) => counts.set(printed(row), (counts.get(printed(row)) || 0) + 1));
    const [usual] = [...counts].reduce((most, each) => each[1] > most[1] ? each : most);
    return rows.filter((row) => printed(row) !== usual);
  });
}

function showRows() {
  const table = chosenTable();
  setText("table-title", table === points ? "The points" : "The geometric means");
  showTable("table", table.tableColumns(table.names), chosenRows(table),
    {isLast: (row) => !table.isGood(row)});
  explain("terms", table.names.filter((name) => !table.chosenNames.includes(name)));
}

function showSome(id, rows, last) {
  const names = points.axes.length > 0 ? points.axes : ["program"];
  byId(`${id}-section`).hidden = rows.length === 0;
  draw(() => showTable(id, points.tableColumns([...names, last]), rows));
}

const failed = points.all.filter((row) => !points.isGood(row));
const others = otherOutputs();
setTitle(data.title || "A study");
showFigures([[points.all.length, "points"], [failed.length, "failed"],
  ...points.axes.slice(0, 4).map((name) => [points.groupsBy([name]).count, `values of ${name}`])]);
byId("lengths").hidden = points.valuesOf("machine").filter(Boolean).length < 2;
setText("disagreement", others.length > 0 && `⚠ ${counted(others.length, "point")} printed ` +
  "something else than most points of the same program, and so may have done other work. They " +
  "are listed below.");
setText("command", data.command);
setText("study", data.study);
showSome("failures", failed, "error");
showSome("others", others, "output_hash");
[showFilters, drawCurves, drawPareto, showFront, showRows].forEach(draw);
