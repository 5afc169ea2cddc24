// The source lines that ran, with their cycles.
/* global data, stats, causes, byId, element, setText, formatted, percent, sum, fileName, draw,
   showTable, fieldColumn, shareColumn */
/* exported sourceText */
"use strict";

const lines = data.lines ? data.lines.kept : [];
const lineTexts = new Map(lines.map(({file, line, text}) => [`${file}:${line}`, text]));

/** Takes "file:line". */
const sourceText = (place) => lineTexts.get(place) || "";

function shareBar(share) {
  const bar = element("span", {class: "share"}, percent(share, 1));
  bar.style.backgroundSize = `${100 * share}%`;
  return bar;
}

function showLines() {
  const leftOut = data.lines.count - lines.length;
  const theirs = stats.cycles - sum(lines.map((line) => line.cycles));
  setText("lines-note", leftOut === 0 ? "These are the lines that ran. They sum to the whole run."
    : `These are the busiest lines. Another ${formatted(leftOut)} ran, for ` +
      `${percent(theirs, stats.cycles)} of the cycles. The option --annotate prints them all.`);
  showTable("lines", [
    {name: "line",
      value: ({file, line}) => line ? `${fileName(file)}:${line}` : "(no source line)"},
    fieldColumn("cycles"),
    {...shareColumn((line) => line.cycles), text: shareBar},
    fieldColumn("text"),
    ...causes.map((name) => ({name, value: (line) => line.causes[name]})),
  ], lines);
}

byId("lines-section").hidden = lines.length === 0;
draw(() => lines.length > 0 && showLines());
