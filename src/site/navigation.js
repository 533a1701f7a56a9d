// The list of nodes, the search, and the address that says what is shown.

const SEARCH_LIMIT = 200;
const OPEN_LIST_LIMIT = 150;
const [search, list, main] = ["search", "nodes", "main"].map((id) => document.getElementById(id));
const linksInList = new Map();

function listEntry(node, label, reason) {
  const link = html("a", { href: linkTo(node), class: `dot ${node.kind}`, title: node.name },
    label, reason && html("span", { class: "muted" }, ` · ${reason}`));
  linksInList.set(node, link);
  return link;
}

// The list is narrow, so a name leaves out what its folder's heading says.
function nameInFolder({ name, folder }) {
  const segments = name.split(".");
  const last = segments.pop();
  return `/${folder}`.endsWith(`/${segments.join("/")}`) ? last : name;
}

function folderList() {
  const open = listed.length <= OPEN_LIST_LIMIT ? { open: "" } : {};
  return [...folders].sort(([a], [b]) => a.localeCompare(b)).map(([folder, members]) =>
    html("details", open, html("summary", {}, folder),
      members.map((node) => listEntry(node, nameInFolder(node)))));
}

// Why a node matches all the words, as [rank, reason]; or undefined.
function match(node, words) {
  const holds = (text) => text && words.every((word) => text.toLowerCase().includes(word));
  if (holds(node.name)) return [isTest(node) ? 3 : 0];
  const column = node.columns?.find((c) => holds(c.name) || holds(c.description));
  if (column) return [1, column.name];
  const tag = node.tags.find(holds);
  if (tag) return [1, `tag ${tag}`];
  return holds(node.description) || holds(node.path) ? [2, "mentioned"] : undefined;
}

function searchResults(words) {
  const found = nodes.map((node) => [node, match(node, words)]).filter(([, why]) => why);
  found.sort(([a, [rankA]], [b, [rankB]]) => rankA - rankB || a.name.length - b.name.length);
  return [
    found.slice(0, SEARCH_LIMIT).map(([node, [, reason]]) => listEntry(node, node.name, reason)),
    found.length === 0 && note("Nothing matches."),
    found.length > SEARCH_LIMIT && note(`And ${found.length - SEARCH_LIMIT} more.`),
  ];
}

function currentNode() {
  return nodes.find((node) => linkTo(node) === location.hash);
}

function markCurrent() {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = linksInList.get(currentNode());
  link?.setAttribute("aria-current", "page");
  link?.closest("details")?.setAttribute("open", "");
  link?.scrollIntoView({ block: "nearest" });
}

function replaceContent(element, content) {
  element.replaceChildren();
  fill(element, {}, content);
}

function showList() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  linksInList.clear();
  replaceContent(list, words.length > 0 ? searchResults(words) : folderList());
  markCurrent();
}

function showMain() {
  const node = currentNode();
  document.title = node ? `${node.name} · ${data.project}` : data.project;
  replaceContent(main, node ? nodeView(node) : overview());
  main.querySelector(".current")?.scrollIntoView({ block: "center", inline: "center" });
  main.scrollTop = 0;
  markCurrent();
}

document.getElementById("project").append(data.project);
search.addEventListener("input", showList);
search.addEventListener("keydown", (event) => event.key === "Enter" && list.querySelector("a")?.click());
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.focus();
});
window.addEventListener("hashchange", showMain);
showList();
showMain();
