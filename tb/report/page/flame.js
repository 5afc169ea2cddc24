// The flame graph: floating bars, a row for each depth of call.
/* global data, byId, element, setText, formatted, percent, brief, sum, colour, themed, drawChart,
   axis, painter, draw, choice, choose, procedureName */
"use strict";

const flame = data.flame.map(([place, parent, own, isFolded], index) => ({index, place, parent,
  name: index === 0 ? "all" : `${isFolded ? "… " : ""}${procedureName(place)}`,
  isFolded, total: own, children: []}));
for (const node of flame.slice(1).reverse()) {
  flame[node.parent].total += node.total;
  flame[node.parent].children.unshift(node);
}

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

const flameLabels = painter((ctx, chart) => {
  ctx.fillStyle = themed("ink-on-colour");
  chart.getDatasetMeta(0).data.forEach(({base, x, y}, index) => {
    const letters = Math.floor((x - base - 6) / 7);
    if (letters >= 3) {
      ctx.fillText(brief(chart.data.datasets[0].data[index].node.name, letters), base + 4, y);
    }
  });
});

const zoomTo = (index) => choose({flame: index});
const describeNode = (node) =>
  `${node.name}: ${formatted(node.total)} cycles, ${percent(node.total, flame[0].total)}`;

function showZoomControls(root) {
  const callees = [...root.children].sort((a, b) => b.total - a.total);
  byId("flame-in").replaceChildren(element("option", {}, "a callee…"),
    ...callees.map((node) => element("option", {value: node.index}, describeNode(node))));
  byId("flame-in").onchange = () => zoomTo(byId("flame-in").value);
  byId("flame-out").setAttribute("aria-disabled", root.index === 0);
  byId("flame-out").onclick = () => root.index === 0 || zoomTo(root.parent);
}

function drawFlame() {
  const root = flame[Number(choice("flame"))] || flame[0];
  const bars = flameBars(root, 0, 0, Math.max(1, root.total / 1200));
  const labels = [...new Set(bars.map((bar) => bar.y))];
  showZoomControls(root);
  byId("flame").parentNode.style.height = `${20 * labels.length + 56}px`;
  drawChart("flame", {
    type: "bar",
    data: {labels, datasets: [{data: bars, categoryPercentage: 1, barPercentage: 1,
      borderColor: themed("paper"), borderWidth: 0.5, borderSkipped: false,
      backgroundColor: bars.map(({node}) => colour(10 + (node.place + 5) % 5))}]},
    options: {
      indexAxis: "y",
      scales: {y: {display: false}, x: axis("cycles",
        {max: root.total, grid: {display: false}, ticks: {maxRotation: 0, autoSkipPadding: 20}})},
      plugins: {tooltip: {callbacks: {title: () => "", label: ({raw}) => describeNode(raw.node)}}},
      // The chart cannot be replaced while it handles the click.
      onClick: (_, [hit]) => hit &&
        setTimeout(zoomTo, 0, hit.index === 0 ? root.parent : bars[hit.index].node.index),
    },
    plugins: [flameLabels],
  });
}

const foldedCycles = sum(flame.filter((node) => node.isFolded).map((node) => node.total));
setText("flame-note", foldedCycles > 0 &&
  `The graph has room for 10,000 paths of up to 40 calls, and ` +
  `${percent(foldedCycles, flame[0].total)} of the cycles lie beyond those. They are drawn as ` +
  "bars marked …, one for each procedure that ran there, with its own cycles. The option " +
  "--chrome-trace FILE writes every call.");
draw(drawFlame);
