// The parts that every view is built of. No markup is ever parsed, so users' text stays text.

const PAGE_LENGTH = 50;
const figure = (number) => number.toLocaleString("en");
const plural = (number, one, many = `${one}s`) => `${figure(number)} ${number === 1 ? one : many}`;
const people = (number) => plural(number, "person", "people");

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

const usersText = (node) => Object.assign(node, { dir: "auto" });
const button = (text, onclick) => Object.assign(element("button", "", text), { onclick });
const link = (className, changes, ...children) => Object.assign(element("a", className, ...children), { href: addressWith(changes) });
const section = (className, title, ...children) => element("section", className, element("h3", "part", title), ...children);

// Draws the first few items and the rest on demand, when the focus goes on to the first new one.
function paged(container, items, draw, first, noun) {
  const more = element("span", "more");
  let shown = 0;
  const show = (number) => {
    const nodes = items.slice(shown, shown + number).map((item) => draw(item));
    for (const node of nodes) more.before(node);
    if (shown) Object.assign(nodes[0], { tabIndex: -1 }).focus();
    shown += number;
    const left = items.length - shown;
    if (left <= 0) return more.remove();
    more.replaceChildren(button(`and ${noun ? plural(left, `more ${noun}`) : `${figure(left)} more`}`, () => show(PAGE_LENGTH)));
    if (left > PAGE_LENGTH) more.append(button("Show all", () => show(left)));
  };
  container.append(more);
  show(first);
  return container;
}

function folded(title, draw, open) {
  const details = Object.assign(element("details", "", element("summary", "", title)), { open });
  const fill = () => details.append(draw());
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  return details;
}

function headcount(group) {
  const distinct = group.distinct < group.people && [" ", element("small", "", plural(group.distinct, "distinct text"))];
  return element("p", "count", element("b", "", figure(group.people)), group.people === 1 ? " person" : " people", distinct);
}

function breakdown(senders) {
  if (!senders[0]?.group) return null;
  const groups = [...Map.groupBy(senders, (comment) => comment.group)].map(([name, each]) => ({ name, ...count(each) }));
  groups.sort((first, second) => (first.name < second.name ? -1 : 1));
  const chip = (group) => element("span", "", `${group.name} `, element("b", "", figure(group.people)));
  return paged(element("p", "breakdown"), ranked(groups, "people"), chip, 4);
}

// A count, with the filters that it depends on.
function tally(text, names = Object.keys(filters)) {
  const phrases = {
    search: `matching ${/["“]/.test(filters.search) ? filters.search : `“${filters.search}”`}`,
    group: `in “${filters.group}”`,
    label: `labelled ${filters.label}`,
    score: `scoring ${Number(filters.score).toFixed(2)} or more`,
    answer: `whose own status is “${STATUS_NAMES[filters.answer]}”`,
  };
  const applied = Object.keys(phrases).filter((name) => filters[name] && names.includes(name));
  const clear = link("clear", Object.fromEntries(applied.map((name) => [name, ""])), "Clear");
  return element("p", "tally", element("span", "", text, applied.map((name) => `, ${phrases[name]}`), "."), applied.length > 0 && [" ", clear]);
}
