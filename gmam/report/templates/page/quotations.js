// Quotations, cut from their comments by their offsets.

const CONTEXT_LENGTH = 200;
const filling = new Set();

// A view waits for `filling` before it shows, so that nothing moves afterwards.
function withText(node, comment, draw) {
  const { query } = filters;
  const filled = textOf(comment).then((text) => {
    node.append(...draw(text, query).flat().filter(Boolean));
    filling.delete(filled);
  });
  filling.add(filled);
  return usersText(node);
}

function withHits(text, query) {
  return query ? text.split(query.anyTerm).map((piece, place) => (place % 2 ? element("mark", "hit", piece) : piece)) : [text];
}

const sourceLink = (className, { comment, start, end }, ...children) =>
  link(className, { comment: comment.index, at: start < end ? `${start}-${end}` : "" }, ...children);
const idLink = (quotation) => sourceLink("id", quotation, withHits(quotation.comment.id, filters.query));
const leadInOf = (leadIn, query) => leadIn && element("span", "lead-in", withHits(`${leadIn} `, query));

function quoted(node, { comment, start, end, leadIn }) {
  return withText(node, comment, (text, query) => [leadInOf(leadIn, query), withHits(text.slice(start, end).replace(/\s+/g, " "), query)]);
}

// The quotation amid its neighbours. Without one, the text around the first hit, or from its start.
function inContext({ comment, start = 0, end = 0, leadIn }, length = CONTEXT_LENGTH) {
  return withText(element("p", "passage"), comment, (text, query) => {
    if (start === end) start = end = Math.max(query ? text.search(query.anyTerm) : 0, 0);
    const [from, to] = [Math.max(start - length, 0), Math.max(end, length) + length];
    const before = from > 0 ? text.slice(from, start).replace(/^\S{0,30}/u, "…") : text.slice(0, start);
    const after = to < text.length ? text.slice(end, to).replace(/\S{0,30}$/u, "…") : text.slice(end);
    return [
      !before.replace(/\s+/g, " ").includes(leadIn) && leadInOf(leadIn, query),
      withHits(before, query),
      start < end && element("mark", "quoted", withHits(text.slice(start, end), query)),
      withHits(after, query),
    ];
  });
}

function commentEntry(quotation) {
  const { status, rowStatus, group, people: senders } = quotation.comment;
  const notes = [
    group,
    status !== "analysed" && (status === "copies" ? "copy" : STATUS_NAMES[status]),
    rowStatus === "partly_read" && "row partly read",
    senders > 1 && people(senders),
  ];
  const about = element("p", "about", idLink(quotation), notes.filter(Boolean).map((note) => element("span", "", note)));
  return element("article", "entry", about, inContext(quotation));
}

const commentList = (quotations, first) => paged(element("div", "list"), quotations, commentEntry, first);
