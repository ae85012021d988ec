// One comment beside its graph, in the markup of view.html, with a quotation marked.

const tinted = (node, hue) => Object.assign(node, { style: `--hue:${hue}` });

// The text between two offsets, with its components. In an overlap, the earlier one wins.
function markComponents(text, components, from, to, query) {
  const pieces = [];
  let position = from;
  for (const { start, end, hue, number } of components.toSorted((first, second) => first.start - second.start)) {
    const [first, last] = [Math.max(start, position), Math.min(end, to)];
    if (first >= last) continue;
    const mark = tinted(element("mark", "", withHits(text.slice(first, last), query)), hue);
    if (start >= from) mark.dataset.number = number;
    pieces.push(...withHits(text.slice(position, first), query), mark);
    position = last;
  }
  return [...pieces, ...withHits(text.slice(position, to), query)];
}

async function sourceView(comment, at, query) {
  const [text, [notes, rows, graph]] = await Promise.all([textOf(comment), graphOf(comment)]);
  const components = rows.map(([start, end, hue, caption], index) => ({ start, end, hue, caption, number: index + 1 }));
  const [from, to] = /^\d+-\d+$/.test(at) ? at.split("-").map(Number) : [0, 0];
  const part = (start, end) => markComponents(text, components, start, end, query);
  const node = ([index, link, isObjection, isRepeat, reasons]) => {
    const { start, end, hue, caption } = components[index];
    const box = element("div", "node", element("span", "label", caption), " ", isRepeat ? "(shown above)" : text.slice(start, end));
    box.classList.toggle("chosen", start < to && from < end);
    return element(
      "li", link && (isObjection ? "attack" : "support"),
      link && element("div", "link", link), tinted(box, hue), reasons.length > 0 && element("ol", "", reasons.map(node)),
    );
  };
  const pane = (content) => Object.assign(content, { tabIndex: 0 });
  return element(
    "article", "gmam-view",
    element("header", "", element("b", "", comment.id), notes.flatMap((note) => [" ", element("span", "note", note)])),
    pane(usersText(element("div", "text", part(0, from), from < to && element("span", "quoted", part(from, to)), part(to, text.length)))),
    pane(element("ol", "graph", graph.length ? graph.map(node) : element("li", "none", "No claims or reasons."))),
  );
}

function showSource(dialog, view) {
  dialog.lastElementChild.replaceChildren(view);
  if (!dialog.open) dialog.showModal();
  // The text comes last, as it shares one scroll bar with the graph on a phone.
  for (const each of [view.querySelector(".chosen"), view.querySelector(".quoted") ?? view.querySelector(".hit") ?? view.firstChild]) {
    each?.scrollIntoView({ block: "center" });
  }
}
