// Why two runs took different cycles.
/* global data, byId, setText, setTitle, showFigures, formatted, sum, fileName, colour, drawBars,
   showTable, listColumns, draw, explain */
"use strict";

const mostBars = 15;
const changeOf = ([, a, b]) => b - a;
const signed = (number) => `${number > 0 ? "+" : ""}${formatted(number)}`;

/** The largest changes, and one bar for the rest, so that the bars sum to the whole. */
function drawChanges(id, noun) {
  const changed = data[id].filter(changeOf);
  const bars = changed.slice(0, mostBars).map((row) => [row[0], changeOf(row)]);
  if (changed.length > mostBars) {
    bars.push(["(the rest)", sum(changed.slice(mostBars).map(changeOf))]);
  }
  setText(`${id}-note`, bars.length === 0 ? `No ${noun} differs.`
    : "A red bar is cycles that B took more than A, and a blue one cycles that it took less. " +
      "They sum to the whole difference.");
  byId(`${id}-chart`).parentNode.hidden = bars.length === 0;
  if (bars.length > 0) {
    drawBars(`${id}-chart`, bars.map(([name]) => name), [{data: bars.map(([, change]) => change),
      backgroundColor: bars.map(([, change]) => colour(change > 0 ? 3 : 0))}],
    {unit: "cycles, B less A", captions: bars.map(([, change]) => signed(change))});
  }
}

function showChanges(id, noun) {
  draw(() => drawChanges(id, noun));
  draw(() => showTable(id, [...listColumns([noun, "A", "B"]),
    {name: "B less A", value: changeOf, text: signed},
    ...(id === "lines" ? [{name: "text", value: (row) => row[3]}] : [])],
  data[id].filter(([, a, b]) => a || b)));
}

function showSettings() {
  const shown = (value) => value === null ? "-" : String(value);
  const rows = Object.entries(data.settings).map(([name, {a, b}]) => [name, shown(a), shown(b)]);
  setText("settings-note", rows.length === 0 && "No setting differs.");
  byId("settings").hidden = rows.length === 0;
  showTable("settings", listColumns(["setting", "A", "B"]), rows);
}

const {a: runA, b: runB} = data;
const isWhole = (run) => ["halt", "exit"].includes(run.stop);
const areImagesKnown = runA.image_hash && runB.image_hash;
setTitle(`${fileName(runB.file)} against ${fileName(runA.file)}`);
setText("runs", `A is ${runA.file}, on ${runA.machine}. B is ${runB.file}, on ${runB.machine}.` +
  (areImagesKnown && runA.image_hash === runB.image_hash ? " Both ran the same image." : ""));
setText("doubts", [
  runA.machine !== runB.machine && "Cycles of different machines are not the same length.",
  areImagesKnown && runA.image_hash !== runB.image_hash &&
    "The runs had different images, so the code or its layout has changed as well.",
  ...[["A", runA], ["B", runB]].map(([name, run]) =>
    !isWhole(run) && `Run ${name} did not finish (${run.stop}).`),
  data.is_source_edited &&
    "The source differs. Lines are matched by number, and shown as B has them.",
].filter(Boolean).join("\n"));
showFigures([[runA.cycles, "cycles in A"], [runB.cycles, "cycles in B"],
  [signed(data.cycles), "B less A"],
  [runA.cycles ? `${signed(Math.round(1e4 * data.cycles / runA.cycles) / 100)}%` : "-", "of A"]]);
setText("command", data.command);
draw(showSettings);
showChanges("causes", "cause");
showChanges("procedures", "procedure");
explain("terms", data.causes.filter(([, a, b]) => a || b).map(([name]) => `causes.${name}`),
  "causes.");
if (data.lines) {
  showChanges("lines", "line");
} else {
  byId("lines-chart").parentNode.hidden = true;
  setText("lines-note", "For these, make both files with callsim run --stats FILE --lines.");
}
