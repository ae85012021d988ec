// The list of requests, and the view of one. overview.html has the same markup for a request.

const requestLink = (className, { number }, ...children) => link(className, { view: "request", number }, ...children);
const headed = (node, { name, quotations }) => (name ? Object.assign(node, { textContent: name, dir: "auto" }) : quoted(node, quotations[0]));

function reasonRow({ quotations: [head], isObjection, people }) {
  const words = sourceLink("", head, isObjection && element("span", "objection", "Objection: "));
  return element("p", "reason", element("b", "", figure(people)), " ", quoted(words, head));
}

function requestCard(request, opposite) {
  const opponents = findRequests(request.opposes);
  const opposed = `Opposed by ${people(peopleOf(opponents))} in all (${plural(opponents.length, "request")})`;
  return element(
    "article", "request",
    headcount(request),
    element("h3", "", headed(requestLink("", request), request)),
    breakdown(sendersOf(request.quotations)),
    paged(element("div", "reasons"), reasonsOf(request), reasonRow, 3, "reason"),
    opponents.some((each) => each.number !== opposite?.number) && element("p", "onward", requestLink("opposed", request, opposed)),
  );
}

function sides([first, second]) {
  if (!second) return requestCard(first);
  const share = (side) => Object.assign(element("i"), { style: `flex:${side.people}` });
  return element("div", "sides", element("div", "balance", share(first), share(second)), requestCard(first, second), requestCard(second, first));
}

// A request's opposite stands beside it, even if it is of another theme or of one person.
function requestList(found, first) {
  const placed = new Set();
  const rows = ranked(found).flatMap((request) => {
    if (placed.has(request.number)) return [];
    placed.add(request.opposite);
    return [[request, ...findRequests(request.opposite === null ? [] : [request.opposite])]];
  });
  const { shared = [], lone = [] } = Object.groupBy(rows, (row) => (row.some((each) => each.people > 1) ? "shared" : "lone"));
  const title = `${plural(lone.flat().length, "request")} made by only one person`;
  return [
    tally(`${plural(found.length, "request")} from ${people(peopleOf(found))}`),
    paged(element("div", "list"), shared, sides, first),
    lone.length > 0 && folded(title, () => paged(element("div", "list"), lone, sides, first), !shared.length || Boolean(filters.query)),
  ];
}

function requestsView() {
  const heading = element("div", "heading", element("h2", "", "Requests"), element("p", "", "With how many people give each reason. Opposed requests stand side by side."));
  return [heading, ...requestList(requests.flatMap(filterRequest), PAGE_LENGTH)];
}

function reasonInFull(reason) {
  const title = `Read ${plural(reason.quotations.length, "quotation")}`;
  return element("div", "", reasonRow(reason), reason.quotations.length > 1 && folded(title, () => commentList(reason.quotations, 5), false));
}

function requestView(number) {
  const whole = requests[number];
  if (!whole) return requestsView();
  const [request = counted({ ...whole, quotations: [] })] = findRequests([number]);
  const { quotations } = request;
  const opponents = ranked(findRequests(whole.opposes));
  const { reasons, objections } = Object.groupBy(reasonsOf(request), (each) => (each.isObjection ? "objections" : "reasons"));
  const reasonList = (className, title, groups, noun) =>
    groups && section(className, title, paged(element("div", "reasons"), groups, reasonInFull, 8, noun));
  return [
    themes.length > 0 && element("p", "above", usersText(themeLink(whole.theme))),
    headed(element("h2", "subject"), quotations.length ? request : whole),
    tally(`${people(request.people)}, in ${plural(request.distinct, "distinct text")}`),
    breakdown(sendersOf(quotations)),
    reasonList("why", "Why they ask for it", reasons, "reason"),
    reasonList("objections", "Objections that they raise", objections, "objection"),
    opponents.length > 0 && section("opponents", "Who wants the opposite",
      tally(`${plural(opponents.length, "request")} from ${people(peopleOf(opponents))}`, []),
      paged(element("div", "list"), opponents, (each) => requestCard(each, request), 3, "request")),
    section("quotations", "In their words", tally(plural(quotations.length, "quotation"), []), commentList(quotations, 10)),
  ];
}
