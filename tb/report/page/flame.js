// The flame graph: floating bars, a row for each depth of call.
/* global data, byId, formatted, percent, colour, drawChart, axis, barLabels */
"use strict";

const flame = data.flame.map(([name, parent, own]) => ({name, parent, total: own, children: []}));
for (let index = flame.length - 1; index > 0; --index) {
  flame[flame[index].parent].total += flame[index].total;
  flame[flame[index].parent].children.unshift(flame[index]);
}
const flameNames = [...new Set(flame.map((node) => node.name))];

/** Leaves out what would be under a pixel wide. */
function flameBars(node, start, depth, least) {
  const bars = [{x: [start, start + node.total], y: String(depth), node}];
  for (const child of node.children) {
    if (child.total >= least) {
      bars.push(...flameBars(child, start, depth + 1, least));
    }
    start += child.total;
  }
  return bars;
}

function drawFlame(root) {
  const bars = flameBars(root, 0, 0, Math.max(1, root.total / 1200));
  const labels = [...new Set(bars.map((bar) => bar.y))];
  const describe = ({raw: {node}}) =>
    `${node.name}: ${formatted(node.total)} cycles, ${percent(node.total, flame[0].total)}`;
  byId("flame").parentNode.style.height = `${20 * labels.length + 56}px`;
  drawChart("flame", {
    type: "bar",
    data: {labels, datasets: [{data: bars, categoryPercentage: 1, barPercentage: 1,
      borderColor: "white", borderWidth: 0.5, borderSkipped: false,
      backgroundColor: bars.map((bar) => colour(10 + flameNames.indexOf(bar.node.name) % 5))}]},
    options: {
      indexAxis: "y",
      scales: {x: axis("cycles", {max: root.total, grid: {display: false}}), y: {display: false}},
      plugins: {legend: {display: false}, tooltip: {callbacks: {title: () => "", label: describe}}},
      // The chart cannot be replaced while it handles the click.
      onClick: (_, [hit]) => hit && setTimeout(drawFlame, 0,
        hit.index === 0 ? flame[root.parent] : bars[hit.index].node),
    },
    plugins: [barLabels((bar) => bar.node.name)],
  });
}

drawFlame(flame[0]);
