// The view of one theme, or of what fits none.

const TYPICAL_QUOTATIONS = 3;
const themeLink = ({ number, name }, ...children) => link("", { view: "theme", number }, name, ...children);
const passagesOf = (theme) => theme.passages.filter((passage) => isFound(passage.comment));

// A form letter is quoted once.
function typicalQuotations(passages) {
  const typical = [...Map.groupBy(passages, (passage) => passage.comment.letter).values()].slice(0, TYPICAL_QUOTATIONS);
  return element("div", "typical", typical.map(([passage]) => element("blockquote", "", quoted(element("span"), passage), " ", idLink(passage))));
}

function themeView(number) {
  const theme = themes[number] ?? noTheme;
  const passages = passagesOf(theme);
  const senders = sendersOf(passages);
  const found = requests.filter((request) => request.theme === theme).flatMap(filterRequest);
  return [
    element("p", "above", link("", { view: "overview" }, "All themes")),
    usersText(element("h2", "subject", theme.name)),
    theme.description && usersText(element("p", "description", theme.description)),
    tally(`${people(count(senders).people)}, in ${plural(senders.length, "comment")}`, ["search", "group"]),
    breakdown(senders),
    theme !== noTheme && typicalQuotations(passages),
    section("asked", theme === noTheme ? "Requests under no theme, whoever makes them" : "What they ask for", requestList(found, 6)),
    senders.length > 0 && section("quotations", "The comments", commentList(passages, 10)),
  ];
}

// Where the comments that pass the filters fall.
function themeCounts() {
  const found = [...themes, noTheme].map((theme) => counted({ ...theme, quotations: passagesOf(theme) }));
  const chip = (theme) => element("span", "", themeLink(theme, " ", element("b", "", figure(theme.people))));
  return paged(element("p", "breakdown"), ranked(found.filter((theme) => theme.people), "people"), chip, 6, "theme");
}
