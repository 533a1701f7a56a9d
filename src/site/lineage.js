// Lineage graphs. A large project is shown a neighbourhood, or a level of folders, at a time.

const GRAPH_LIMIT = 60;
const EDGE_LIMIT = 200;
const LABEL_LIMIT = 36;
const BOX_HEIGHT = 38;
const RANK_GAP = 52;

// The ancestors and descendants of `centre`, nearest first, as far as they fit.
function neighbourhood(centre) {
  const shown = new Set([centre]);
  const queue = [[centre, "parents"], [centre, "children"]];
  for (const [node, direction] of queue) {
    const unseen = node[direction].filter((next) => !shown.has(next));
    for (const next of unseen.slice(0, GRAPH_LIMIT / 2)) {
      if (shown.size === GRAPH_LIMIT) return { shown, complete: false };
      shown.add(next);
      queue.push([next, direction]);
    }
  }
  const complete = queue.every(([node, direction]) => node[direction].every((n) => shown.has(n)));
  return { shown, complete };
}

function nodeBox(node, current) {
  const detail = node.kind === "model" ? node.materialization : node.kind;
  return {
    label: node.name,
    detail: isFailure(node) ? `${detail} · failed` : detail,
    href: linkTo(node),
    classes: [node.kind, node === current && "current", isFailure(node) && "failed"],
    current: node === current,
  };
}

function nodeGraph(shown, current) {
  const boxes = new Map([...shown].map((node) => [node, nodeBox(node, current)]));
  const edges = [...shown].flatMap((node) =>
    node.parents.filter((p) => shown.has(p)).map((p) => [boxes.get(p), boxes.get(node)]));
  return drawGraph([...boxes.values()], edges);
}

function folderGraph() {
  const largest = [...folders].sort((a, b) => b[1].length - a[1].length).slice(0, GRAPH_LIMIT);
  const boxes = new Map(largest.map(([folder, members]) => [folder, {
    label: folder,
    detail: plural(members.length, "node"),
    href: linkTo(members[0]),
    classes: ["folder"],
  }]));
  const edges = largest.flatMap(([folder, members]) =>
    [...new Set(members.flatMap((node) => node.parents.map((parent) => parent.folder)))]
      .filter((above) => above !== folder && boxes.has(above))
      .map((above) => [boxes.get(above), boxes.get(folder)]));
  return drawGraph([...boxes.values()], edges);
}

const measure = document.createElement("canvas").getContext("2d");
measure.font = "12px system-ui, sans-serif";

function layOut(boxes, edges) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph(
    { rankdir: "LR", nodesep: 14, edgesep: 3, ranksep: RANK_GAP, marginx: 16, marginy: 16 });
  boxes.forEach((box, index) => {
    box.key = `n${index}`;
    box.text = box.label.length > LABEL_LIMIT ? "…" + box.label.slice(1 - LABEL_LIMIT) : box.label;
    box.width = Math.max(84, measure.measureText(box.text).width + 20);
    box.height = BOX_HEIGHT;
    graph.setNode(box.key, box);
  });
  const near = ([from, to]) => Boolean(from.current || to.current);
  for (const edge of edges.sort((a, b) => near(b) - near(a)).slice(0, EDGE_LIMIT))
    graph.setEdge(edge[0].key, edge[1].key, { near: near(edge) });
  dagre.layout(graph);
  return graph;
}

// From the right side of one box to the left side of the other, through the layout's bends.
function drawEdge(graph, edge) {
  const [from, to, { points, near }] = [graph.node(edge.v), graph.node(edge.w), graph.edge(edge)];
  const bends = points.slice(1, -1);
  // The layout's points alternate between the gaps and the ranks of boxes. A link crosses each
  // rank level, so that it passes behind no box.
  const inset = RANK_GAP / 2;
  const crossings = bends.flatMap(({ y }, i) =>
    (i % 2 ? [{ x: bends[i - 1].x + inset, y }, { x: bends[i + 1].x - inset, y }] : []));
  const route = [{ x: from.x + from.width / 2, y: from.y }, ...crossings,
    { x: to.x - to.width / 2, y: to.y }];
  const curves = route.slice(1).map((point, i) => {
    const middle = (route[i].x + point.x) / 2;
    return `C${middle},${route[i].y} ${middle},${point.y} ${point.x},${point.y}`;
  });
  return svg("path", { d: `M${route[0].x},${route[0].y}${curves.join("")}`, class: near ? "near" : "" });
}

function drawBox({ x, y, width, height, ...box }) {
  return svg("a", { href: box.href, class: box.classes.filter(Boolean).join(" ") },
    svg("title", {}, box.label),
    svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }),
    svg("text", { x, y: y - 2 }, box.text),
    svg("text", { x, y: y + 12, class: "detail" }, box.detail));
}

function drawGraph(boxes, edges) {
  const graph = layOut(boxes, edges);
  const { width, height } = graph.graph();
  // It shrinks to fit as long as it stays legible, and then scrolls.
  const style = `width: 100%; max-width: ${width}px; min-width: ${width * 0.7}px`;
  return [
    html("div", { class: "lineage" },
      svg("svg", { viewBox: `0 0 ${width} ${height}`, style },
        graph.edges().map((edge) => drawEdge(graph, edge)), boxes.map(drawBox))),
    edges.length > EDGE_LIMIT &&
      html("p", { class: "muted" }, `${EDGE_LIMIT} of ${edges.length} links are drawn.`),
  ];
}
