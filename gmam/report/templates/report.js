"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const form = document.getElementById("filters");
const CONTEXT_LENGTH = 220;
const PAGE_LENGTH = 50;

const comments = data.documents.map(([id, sender, people, letter, status, value], index) => ({
  index, id, sender, people, letter, status: data.strings[status], value: data.strings[value],
}));
const toQuotation = ([comment, text, label, score, leadIn]) => ({
  comment: comments[comment], text: data.strings[text], label: data.strings[label], score, leadIn: data.strings[leadIn],
});
const requests = data.requests.map(([quotations, reasons]) => ({
  quotations: quotations.map(toQuotation),
  reasons: reasons.map(([quotations, against]) => ({ quotations: quotations.map(toQuotation), against })),
}));
const campaigns = data.campaigns.map(([text, senders, additions]) => ({
  text,
  senders: senders.map((index) => comments[index]),
  additions: additions.map(([index, text]) => ({ comment: comments[index], text })),
}));

// Sources

const chunks = document.querySelectorAll("script.chunk");
const unpacked = new Map();
let allTexts;

function unpack(chunk) {
  const binary = atob(chunk.textContent);
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < binary.length; place++) bytes[place] = binary.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function sourceOf({ index }) {
  const chunk = chunks[Math.floor(index / data.documentsPerChunk)];
  if (!unpacked.has(chunk)) unpacked.set(chunk, unpack(chunk));
  const [text, view] = (await unpacked.get(chunk))[index % data.documentsPerChunk];
  return { text, view };
}

async function unpackAllTexts() {
  const texts = [];
  for (const chunk of chunks) texts.push(...(await unpack(chunk)).map(([text]) => text));
  return texts;
}

async function showSource(comment) {
  const dialog = document.getElementById("source");
  // The only markup that is parsed here; Jinja has escaped the texts in it.
  dialog.lastElementChild.innerHTML = (await sourceOf(comment)).view;
  dialog.showModal();
}

// Filtering and counting

function count(senders) {
  const people = new Map(senders.map((comment) => [comment.sender, comment.people]));
  return {
    people: [...people.values()].reduce((sum, each) => sum + each, 0),
    distinct: new Set(senders.map((comment) => comment.letter)).size,
  };
}

function withCounts(group) {
  const senders = [...new Set(group.quotations.map((quotation) => quotation.comment))];
  return { ...group, senders, ...count(senders) };
}

function readFilters() {
  const filters = Object.fromEntries(new FormData(form));
  const plain = (text) => text.toLowerCase().replaceAll("’", "'");
  const words = plain(filters.search).split(/\s+/).filter(Boolean);
  return {
    ...filters,
    score: Number(filters.score),
    isSearch: words.length > 0,
    includes: (comment) => !filters.value || comment.value === filters.value,
    finds: (...texts) => words.every((word) => texts.some((text) => plain(text).includes(word))),
  };
}

// A label that the request lacks selects among its reasons.
function filterRequest(request, filters) {
  const quotations = request.quotations.filter((each) => each.score >= filters.score && filters.includes(each.comment));
  const hasLabel = !filters.label || quotations.some((each) => each.label === filters.label);
  const senders = new Set(quotations.map((each) => each.comment));
  const passes = (each) => senders.has(each.comment) && each.score >= filters.score && (hasLabel || each.label === filters.label);
  const reasons = request.reasons
    .map((reason) => ({ ...reason, quotations: reason.quotations.filter(passes) }))
    .filter((reason) => reason.quotations.length);
  const isFound = (group) => group.quotations.some((each) => filters.finds(each.text, each.leadIn, each.comment.id));
  if (!quotations.length || !(hasLabel || reasons.length)) return [];
  if (filters.isSearch && !isFound({ quotations }) && !reasons.some(isFound)) return [];
  return withCounts({ quotations, reasons });
}

// Drawing

const plural = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
const ranked = (groups, key) => groups.sort((first, second) => second[key] - first[key]);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function button(className, text, onclick) {
  return Object.assign(element("button", className, text), { onclick });
}

const idLink = (comment) => button("id", comment.id, () => showSource(comment));

// Draws the first few items, and the rest on demand.
function paged(container, items, draw, first, noun = "") {
  let shown = 0;
  const more = element("span", "more");
  const show = (number) => {
    for (const item of items.slice(shown, shown + number)) more.before(draw(item));
    shown += number;
    const left = items.length - shown;
    if (left <= 0) return more.remove();
    const rest = noun ? plural(left, `more ${noun}`) : `${left.toLocaleString("en")} more`;
    more.replaceChildren(button("", `and ${rest}`, () => show(PAGE_LENGTH)));
    if (left > PAGE_LENGTH) more.append(button("all", "Show all", () => show(left)));
  };
  container.replaceChildren(more);
  show(first);
  return container;
}

function disclosure(title, items, draw) {
  const details = element("details", "", element("summary", "", title));
  details.addEventListener("toggle", () => details.append(paged(element("div"), items, draw, 10)), { once: true });
  return details;
}

function quoted({ leadIn, text }) {
  return [leadIn && element("span", "lead-in", `${leadIn} `), text];
}

function passage({ comment, text, leadIn }) {
  const mark = element("mark", "", text);
  const node = element("p", "passage", idLink(comment), mark);
  sourceOf(comment).then((source) => {
    const start = source.text.indexOf(text);
    if (start < 0) return;
    const [head, tail] = [source.text.slice(0, start), source.text.slice(start + text.length)];
    const before = head.length > CONTEXT_LENGTH ? head.slice(-CONTEXT_LENGTH).replace(/^\S*/, "…") : head;
    mark.before(before.includes(leadIn) ? before : `${leadIn} ${before}`);
    mark.after(tail.length > CONTEXT_LENGTH ? tail.slice(0, CONTEXT_LENGTH).replace(/\S*$/, "…") : tail);
  });
  return node;
}

function countColumn({ people, distinct }, most) {
  const own = element("i");
  const bar = element("div", "bar", own);
  bar.style.width = `${(100 * people) / most}%`;
  own.style.width = `${(100 * distinct) / people}%`;
  const total = [element("b", "", people.toLocaleString("en")), people === 1 ? " person" : " people"];
  return element("div", "count", ...total, bar, distinct < people && plural(distinct, "distinct text"));
}

function breakdown(senders) {
  if (!senders[0].value) return null;
  const values = [...Map.groupBy(senders, (comment) => comment.value)].map(([value, each]) => ({ value, ...count(each) }));
  const chip = ({ value, people }) => element("span", "", `${value} `, element("b", "", people.toLocaleString("en")));
  return paged(element("div", "breakdown"), ranked(values, "people"), chip, 6);
}

function reasonRow(reason) {
  const [head] = reason.quotations;
  const kind = reason.against ? "against" : "because";
  const ids = paged(element("span", "ids"), reason.senders, idLink, 2);
  return element(
    "div", `reason ${kind}`,
    element("span", "", kind, reason.people > 1 && ` ×${reason.people.toLocaleString("en")}`),
    element("div", "", element("span", "", `${head.text} `), ids),
  );
}

function requestEntry(request, filters, most) {
  const { quotations, senders } = request;
  const reasons = ranked(request.reasons.map(withCounts), filters.rank);
  const title = quotations.length > 1 ? `Read the ${plural(quotations.length, "quotation")} in context` : "Read it in context";
  return element("article", "entry", countColumn(request, most), element(
    "div", "",
    element("h3", "", ...quoted(quotations[0])), " ", idLink(quotations[0].comment),
    breakdown(senders),
    reasons.length > 0 && paged(element("div", "reasons"), reasons, reasonRow, 3, "reason"),
    disclosure(title, quotations, passage),
  ));
}

function campaignEntry({ text, senders, additions, people }, most) {
  const addition = ({ comment, text }) => element("p", "passage", idLink(comment), element("span", "added", text));
  return element("article", "entry", countColumn({ people, distinct: 1 }, most), element(
    "div", "",
    element("p", "letter", text.length > 900 ? text.slice(0, 900).replace(/\S*$/, "…") : text),
    paged(element("div", "ids"), senders, idLink, 5),
    breakdown(senders),
    additions.length > 0 && element("div", "tally", `${plural(additions.length, "sender")} added words of their own:`),
    additions.length > 0 && paged(element("div", "additions"), additions, addition, 3),
  ));
}

function commentEntry(comment) {
  const excerpt = element("div");
  sourceOf(comment).then(({ text }) => excerpt.append(text.length > 400 ? text.slice(0, 400).replace(/\S*$/, "…") : text));
  const status = element("div", "", data.statusNames[comment.status], comment.people > 1 && ` ×${comment.people.toLocaleString("en")}`);
  return element("article", "entry", element("div", "count", idLink(comment), status), excerpt);
}

function fill(id, tally, items, draw) {
  document.querySelector(`#${id} .tally`).textContent = tally;
  paged(document.querySelector(`#${id} .list`), items, draw, PAGE_LENGTH);
}

const largest = (groups) => groups.reduce((most, group) => Math.max(most, group.people), 1);

// Said in words, since a printed page has no controls.
function describe(filters, names) {
  const phrases = {
    search: `matching “${filters.search}”`,
    value: `in “${filters.value}”`,
    label: `labelled ${filters.label}`,
    score: `scoring ${filters.score.toFixed(2)} or more`,
  };
  return names.filter((name) => filters[name]).map((name) => `, ${phrases[name]}`).join("");
}

function drawRequests(filters) {
  const found = ranked(requests.flatMap((request) => filterRequest(request, filters)), filters.rank);
  const most = largest(found);
  const { people } = count(found.flatMap((request) => request.senders));
  const order = filters.rank === "people" ? "how many people made them" : "distinct texts";
  const tally = `${plural(found.length, "request")} from ${plural(people, "person", "people")}`
    + `${describe(filters, ["search", "value", "label", "score"])}, ranked by ${order}.`
    + (campaigns.length ? " All copies of a form letter count as one distinct text." : "");
  fill("requests", tally, found, (request) => requestEntry(request, filters, most));
}

function drawCampaigns(filters) {
  const found = campaigns.flatMap((campaign) => {
    const senders = campaign.senders.filter(filters.includes);
    const additions = campaign.additions.filter((each) => filters.includes(each.comment));
    const isFound = senders.some((each) => filters.finds(campaign.text, each.id)) || additions.some((each) => filters.finds(each.text));
    return isFound ? { ...campaign, senders, additions, ...count(senders) } : [];
  });
  const most = largest(ranked(found, "people"));
  fill("campaigns", `${plural(found.length, "form letter")}${describe(filters, ["search", "value"])}.`, found, (each) => campaignEntry(each, most));
}

async function drawComments(filters) {
  if (filters.isSearch && !allTexts) fill("comments", "Searching…", [], commentEntry);
  const texts = filters.isSearch && (await (allTexts ??= unpackAllTexts()));
  // A row that stands for many senders is both analysed and the source of copies.
  const hasStatus = ({ status, people }) => status === filters.status || (filters.status === "copies" && status === "analysed" && people > 1);
  const found = comments.filter((comment) =>
    filters.includes(comment) && (!filters.status || hasStatus(comment)) && (!texts || filters.finds(texts[comment.index], comment.id)));
  if (filters.search !== form.search.value) return;
  const tally = `${plural(found.length, "text")} from ${plural(count(found).people, "person", "people")}${describe(filters, ["search", "value"])}.`;
  fill("comments", tally, found, commentEntry);
}

// Controls

let activeTab = "requests";
let pendingDraw;

function draw() {
  const filters = readFilters();
  form.shownScore.value = filters.score.toFixed(2);
  drawRequests(filters);
  drawCampaigns(filters);
  if (activeTab === "comments") drawComments(filters);
}

function showTab(tab) {
  activeTab = tab;
  for (const each of document.querySelectorAll("[data-tab]")) each.ariaPressed = each.dataset.tab === tab;
  for (const each of document.querySelectorAll("[data-for]")) each.hidden = each.dataset.for !== tab;
  for (const each of document.querySelectorAll("section")) each.classList.toggle("inactive", each.id !== tab);
  if (tab === "comments") drawComments(readFilters());
}

function addOptions(select, values) {
  for (const value of [...new Set(values)].filter(Boolean).sort()) select.add(new Option(value, value));
}

const groups = requests.flatMap((request) => [request, ...request.reasons]);
addOptions(form.label, groups.flatMap((group) => group.quotations.map((each) => each.label)));
addOptions(form.value, comments.map((comment) => comment.value));
form.onsubmit = (event) => event.preventDefault();
form.oninput = () => {
  clearTimeout(pendingDraw);
  pendingDraw = setTimeout(draw, 120);
};
for (const each of document.querySelectorAll("[data-tab]")) each.onclick = () => showTab(each.dataset.tab);
for (const each of document.querySelectorAll("[data-status]")) {
  each.onclick = () => {
    form.status.value = each.dataset.status;
    showTab("comments");
  };
}
document.getElementById("source").onclick = ({ target }) => target.close?.();
draw();
