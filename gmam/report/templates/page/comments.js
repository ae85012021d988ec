// The lists of all comments, and of form letters.

function commentsView() {
  const { status, answer } = filters;
  const found = comments.filter((each) => (!status || receivedAs(status, each)) && (!answer || each.status === answer) && isFound(each));
  const rows = [...new Map(found.map((comment) => [comment.row, comment])).values()];
  const received = rows.reduce((sum, row) => sum + (status ? receivedAs(status, row) : row.people), 0);
  const senders = count(found).people;
  const text = status
    ? `${figure(received)} counted as “${STATUS_NAMES[status]}”, in ${plural(found.length, "comment")}`
    : `${received === senders ? "" : `${figure(received)} received: `}${plural(found.length, "comment")} from ${people(senders)}`;
  return [
    element("h2", "", "Comments"),
    tally(text),
    themes.length > 0 && !status && !answer && (filters.query || filters.group) && themeCounts(),
    commentList(found.map((comment) => ({ comment })), PAGE_LENGTH),
  ];
}

function additionRow({ comment, sentences }) {
  return element("blockquote", "", usersText(element("span", "added", withHits(sentences.join(" […] "), filters.query))), " ", idLink({ comment }));
}

function letterEntry(letter) {
  const { senders, additions, original } = letter;
  const adders = count(additions.map((each) => each.comment)).people;
  return element(
    "article", "entry",
    headcount({ people: letter.people }),
    Object.assign(inContext({ comment: original }, 400), { className: "letter" }),
    element("p", "onward", sourceLink("", { comment: original }, "Read the whole letter")),
    breakdown(senders),
    additions.length > 0 && element("p", "onward adders", `${people(adders)} added words of their own:`),
    additions.length > 0 && paged(element("div", "additions"), additions, additionRow, 3),
    folded(`Sent in ${plural(senders.length, "comment")}`, () => paged(element("p", "ids"), senders, (comment) => idLink({ comment }), PAGE_LENGTH), false),
  );
}

function lettersView() {
  const found = letters.flatMap((letter) => {
    const senders = letter.senders.filter(isFound);
    const additions = letter.additions.filter((each) => isFound(each.comment));
    return senders.length ? { original: letter.senders[0], senders, additions, ...count(senders) } : [];
  });
  return [
    element("h2", "", "Form letters"),
    tally(`${plural(found.length, "form letter")} from ${people(count(found.flatMap((letter) => letter.senders)).people)}`),
    paged(element("div", "list"), ranked(found, "people"), letterEntry, PAGE_LENGTH),
  ];
}
