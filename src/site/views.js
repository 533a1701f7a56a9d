// What the main pane shows: the overview, or one node.

const code = (text) => text && html("code", {}, text);
const note = (text) => html("p", { class: "muted" }, text);
const nodeLink = (node) => html("a", { href: linkTo(node), class: `dot ${node.kind}` }, node.name);
const section = (title, ...content) => [html("h2", {}, title), content];
const sqlBlock = (sql) => html("pre", {}, sql.replace(/^\s*\n|\s+$/g, ""));

function table(headings, rows) {
  return html("div", { class: "scroll" }, html("table", {},
    html("tr", {}, headings.map((heading) => html("th", {}, heading))),
    rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell))))));
}

function facts(pairs) {
  return html("dl", { class: "facts" }, pairs.filter(([, value]) => value).map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value))));
}

function lastResult({ result }) {
  if (!result) return html("span", { class: "muted" }, "not run");
  const details = [
    result.failures > 0 && plural(result.failures, "failure"),
    "rows" in result && plural(result.rows, "row"),
    result.finished?.replace("T", " ").replace(/:\d\dZ$/, " UTC"),
  ];
  return [html("span", { class: `status ${result.status}` }, result.status),
    html("span", { class: "muted" }, details.filter(Boolean).map((detail) => ` · ${detail}`))];
}

function columnsTable(node) {
  const tests = groupBy(node.tests, (test) => test.column?.toLowerCase());
  const chip = (test) => html("a", { href: linkTo(test), class: `chip status ${test.result?.status}` },
    test.check ?? test.name);
  return table(["Name", "Type", "Tests", "Description"], node.columns.map((column) => [
    code(column.name),
    html("code", { class: "muted" }, column.type),
    tests.get(column.name.toLowerCase())?.map(chip),
    column.description,
  ]));
}

function sampleTable(node) {
  const cell = (text) => (text === null ? html("span", { class: "muted" }, "NULL") : code(text));
  return table(node.columns.map((column) => column.name), node.sample.map((row) => row.map(cell)));
}

const resultsTable = (members) =>
  table(["Name", "Last result"], members.map((node) => [nodeLink(node), lastResult(node)]));

function lineageSection(node) {
  const { shown, complete } = neighbourhood(node);
  const links = (title, members) => members.length > 0 && html("details", {},
    html("summary", {}, `${title} (${members.length})`),
    members.map((member) => html("div", {}, nodeLink(member))));
  return shown.size > 1 && section("Lineage", nodeGraph(shown, node), !complete && [
    note(`The nearest ${shown.size - 1} nodes are drawn. Click one to move on.`),
    links("Reads", node.parents), links("Read by", node.children)]);
}

function nodeView(node) {
  return [
    html("h1", {}, node.name),
    node.description && html("p", { class: "description" }, node.description),
    facts([
      ["Kind", html("span", { class: `dot ${node.kind}` }, node.kind.replace("_", " "))],
      ["Built as", node.materialization],
      ["Table", code(node.table)],
      ["File", code(node.path)],
      ["Rows", node.rows?.toLocaleString("en")],
      ["Owner", node.owner],
      ["Tags", node.tags.join(", ")],
      ["Last result", !["source", "function", "exposure"].includes(node.kind) &&
        node.materialization !== "ephemeral" && lastResult(node)],
    ]),
    lineageSection(node),
    node.columns && section("Columns", node.columns.length > 0 && columnsTable(node),
      node.unchecked && note(`Not all columns are known: ${node.unchecked}.`)),
    node.sample && section("First rows", sampleTable(node)),
    node.tests.length > 0 && section("Tests", resultsTable(node.tests)),
    node.sql && section("SQL", sqlBlock(node.sql), node.compiled &&
      html("details", {}, html("summary", {}, "Compiled"), sqlBlock(node.compiled))),
  ];
}

function overview() {
  const kinds = groupBy(nodes, (node) => (isTest(node) ? "test" : node.kind));
  const failures = nodes.filter(isFailure);
  const fits = listed.length <= GRAPH_LIMIT;
  return [
    html("h1", {}, data.project),
    facts([
      ...[...kinds].map(([kind, members]) => [`${kind[0].toUpperCase()}${kind.slice(1)}s`,
        html("span", { class: `dot ${kind}` }, members.length.toLocaleString("en"))]),
      ["Target", data.target],
    ]),
    failures.length > 0 && section("Failed when last run", resultsTable(failures)),
    listed.length > 0 &&
      section(fits ? "Lineage" : "Lineage by folder", fits ? nodeGraph(new Set(listed)) : folderGraph()),
  ];
}
