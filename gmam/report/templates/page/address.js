// The address holds all state: a link or a control changes it, and the page follows.

const REQUEST_FILTERS = ["search", "group", "label", "score", "rank"];
const VIEWS = new Map(Object.entries({
  overview: { tab: "overview", filters: [] },
  theme: { tab: "overview", filters: REQUEST_FILTERS, draw: themeView },
  requests: { tab: "requests", filters: REQUEST_FILTERS, draw: requestsView },
  request: { tab: "requests", filters: REQUEST_FILTERS, draw: requestView },
  letters: { tab: "letters", filters: ["search", "group"], draw: lettersView },
  comments: { tab: "comments", filters: ["search", "group", "status", "answer"], draw: commentsView },
}));
const KEPT_VIEWS = 20;

const [overview, viewBox, dialog, announcement] = ["overview", "view", "source", "announcement"].map((id) => document.getElementById(id));
const controls = [...document.querySelectorAll("#controls [name]")];
// Each view keeps its scroll position, its focus and what was opened in it.
const visited = new Map();
let shown, latestAddress, typing;

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressWith(changes) {
  if (changes.view === "overview") return "#";
  const state = { ...readAddress(), comment: "", at: "", ...("view" in changes && { number: "" }), ...changes };
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value !== ""))}`;
}

// In a notebook's frame, a bare "#…" would resolve against the notebook's own address.
function go(address, entry = {}, replaces = false) {
  history[replaces ? "replaceState" : "pushState"](entry, "", location.href.split("#")[0] + address);
  return follow();
}

function showControls(state, view) {
  for (const control of controls) {
    // What is being typed is newer than the address.
    if (!typing) control.value = state[control.name] ?? (control.type === "range" ? 0 : "");
    control.closest("label")?.toggleAttribute("hidden", !view.filters.includes(control.name));
  }
  document.querySelector("#filters output").value = Number(state.score ?? 0).toFixed(2);
  for (const tab of document.querySelectorAll("nav a")) {
    tab.href = addressWith({ view: tab.dataset.view });
    tab.ariaCurrent = tab.dataset.view === view.tab ? "page" : null;
  }
}

function showView(key, visit) {
  if (visit === shown) return;
  const isInControls = Boolean(document.activeElement.closest("#controls"));
  if (shown) Object.assign(shown, { scroll: scrollY, focus: shown.node.contains(document.activeElement) && document.activeElement });
  visited.delete(key);
  visited.set(key, visit);
  if (visited.size > KEPT_VIEWS) visited.delete(visited.keys().next().value);
  viewBox.hidden = visit.node === overview;
  overview.classList.toggle("on-paper", !viewBox.hidden);
  viewBox.replaceChildren(viewBox.hidden ? "" : visit.node);
  scrollTo(0, visit.scroll ?? history.state?.scroll ?? 0);
  if (shown && !isInControls) (visit.focus || Object.assign(visit.node, { tabIndex: -1 })).focus({ preventScroll: true });
  announcement.textContent = viewBox.querySelector(".tally span")?.textContent ?? "";
  shown = visit;
}

async function follow() {
  const state = (latestAddress = readAddress());
  const name = VIEWS.has(state.view) ? state.view : "overview";
  const view = VIEWS.get(name);
  const chosen = Object.fromEntries(view.filters.filter((each) => state[each]).map((each) => [each, state[each]]));
  const query = parseSearch(chosen.search ?? "");
  const key = JSON.stringify([name, state.number, chosen]);
  showControls(state, view);
  document.body.ariaBusy = true;
  if (view.draw || state.comment) await loadIndex();
  if (query) await loadAllTexts();
  if (state !== latestAddress) return;

  filters = { ...chosen, query };
  const number = Number(state.number);
  const visit = visited.get(key) ?? { node: view.draw ? element("div", name, view.draw(number)) : overview };
  const comment = comments?.[Number(state.comment)];
  const [source] = await Promise.all([comment && sourceView(comment, state.at, query), ...filling]);
  if (state !== latestAddress) return;

  if (!source) dialog.close();
  showView(key, visit);
  if (source) showSource(dialog, source);
  document.body.ariaBusy = false;
}

function closeSource() {
  if (history.state?.opensSource) history.back();
  else go(addressWith({}), {}, true);
}

// One word typed, or one drag of the slider, is one step back.
function applyControl({ name, type, value }) {
  typing = null;
  const view = VIEWS.get(readAddress().view)?.draw ? {} : { view: "comments" };
  const address = addressWith({ ...view, [name]: type === "range" && value === "0" ? "" : value });
  go(address, { control: name }, type !== "select-one" && history.state?.control === name);
}

for (const control of controls) {
  control.oninput = () => {
    clearTimeout(typing);
    if (control.type === "search") typing = setTimeout(applyControl, 200, control);
    else applyControl(control);
  };
}
document.onclick = (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  typing = clearTimeout(typing);
  // A view is kept across changes to the filters that it doesn't use, so its links may be older than the address.
  const { comment, at = "" } = Object.fromEntries(new URLSearchParams(address.slice(1)));
  if (comment) go(addressWith({ comment, at }), { opensSource: true });
  else go(address, {}, address === (location.hash || "#"));
};
dialog.oncancel = (event) => {
  event.preventDefault();
  closeSource();
};
dialog.onclick = ({ target }) => (target === dialog || target.matches("button")) && closeSource();
document.getElementById("print").onclick = () => print();
history.scrollRestoration = "manual";
addEventListener("scrollend", () => history.replaceState({ ...history.state, scroll: scrollY }, ""));
onpopstate = follow;
// A large page shows its controls before this script runs.
const search = controls.find((control) => control.type === "search");
if (search.value) applyControl(search);
else follow();
