// The project's nodes, linked both ways, and the one way in which the page makes elements.

const data = JSON.parse(document.getElementById("data").textContent);
const nodes = data.nodes;
const isTest = (node) => node.kind === "test" || node.kind === "unit_test";
const isFailure = (node) => ["fail", "error"].includes(node.result?.status);
const linkTo = (node) => "#" + encodeURIComponent(node.id);
const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;

for (const node of nodes) {
  node.children = [];
  node.tests = [];
  node.folder = node.path.includes("/") ? node.path.replace(/\/[^/]*$/, "") : ".";
}
for (const node of nodes) {
  node.parents = node.parents.map((index) => nodes[index]);
  if (!isTest(node)) node.parents.forEach((parent) => parent.children.push(node));
  else if ("subject" in node) nodes[node.subject].tests.push(node);
  else node.parents.forEach((parent) => parent.tests.push(node));
}
const listed = nodes.filter((node) => !isTest(node));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
const folders = groupBy(listed, (node) => node.folder);

// Children are appended as nodes or as text, never parsed, so the project's words stay words.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
