// Gives each element with data-filter="PLURAL NOUN" a search box and a choice
// of category. Its items are the descendants with data-category="NAME|NAME";
// data-words adds words to search by. A list is folded after 100 items, or
// data-fold of them, but prints whole.
// A link to the element's id sets the filter from its own data-search and
// data-choose, and a link to an item's id reveals the item.
// The controls are made here, so that a page without scripts has no dead ones.
"use strict";

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function categoryChoice(items, noun) {
  const counts = new Map();
  for (const name of items.flatMap((item) => item.categories)) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const choice = element("select", { ariaLabel: `Which ${noun} to show`, hidden: counts.size < 2 });
  choice.add(new Option(`All ${noun}`, ""));
  for (const [name, count] of counts) choice.add(new Option(`${name} (${count})`, name));
  return choice;
}

function addFilter(scope) {
  const noun = scope.dataset.filter;
  const foldAfter = Number(scope.dataset.fold ?? 100);
  const items = Array.from(scope.querySelectorAll("[data-category]"), (node) => ({
    node,
    categories: node.dataset.category.split("|").filter(Boolean),
    text: `${node.textContent} ${node.dataset.words ?? ""}`.toLowerCase(),
  }));
  if (items.length === 0) return;

  const search = element("input", { type: "search", placeholder: `Search ${noun}`, ariaLabel: `Search ${noun}` });
  const choice = categoryChoice(items, noun);
  const status = element("output");
  const more = element("button", { type: "button", className: "more" });
  const bar = element("div", { className: "filter", role: "search" });
  bar.append(search, choice, status);
  scope.prepend(bar);
  scope.append(more);

  function apply(limit = foldAfter) {
    const words = search.value.normalize().toLowerCase().split(/\s+/);
    let found = 0;
    for (const { node, categories, text } of items) {
      const matches = (!choice.value || categories.includes(choice.value)) && words.every((word) => text.includes(word));
      if (matches) found++;
      if (node.hidden === matches) node.hidden = !matches;
      node.classList.toggle("folded", matches && found > limit);
    }
    status.value = `${found} of ${items.length}`;
    more.textContent = `Show the other ${found - limit}`;
    more.hidden = found <= limit;
  }

  function set(text, category, limit) {
    search.value = text ?? "";
    choice.value = category ?? "";
    apply(limit);
  }

  function reveal(id) {
    const item = id && items.find(({ node }) => node.id === id)?.node;
    if (!item) return;
    if (item.hidden || item.classList.contains("folded")) set("", "", Infinity);
    item.open = true;
    item.scrollIntoView();
  }

  search.addEventListener("input", () => apply());
  choice.addEventListener("change", () => apply());
  more.addEventListener("click", () => {
    // The button goes, so the keyboard carries on from the first new item.
    const next = scope.querySelector(".folded");
    apply(Infinity);
    next.tabIndex = -1;
    next.focus();
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    const id = link?.getAttribute("href").slice(1);
    if (id && id === scope.id) set(link.dataset.search, link.dataset.choose);
    else reveal(id);
  });
  apply();
  reveal(location.hash.slice(1));
}

document.querySelectorAll("[data-filter]").forEach(addFilter);
