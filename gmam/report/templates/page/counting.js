// Applies the filters, and counts only the people who pass them.

let filters = {};

function count(senders) {
  const weights = new Map(senders.map((comment) => [comment.person, comment.people]));
  return {
    people: [...weights.values()].reduce((sum, each) => sum + each, 0),
    distinct: new Set(senders.map((comment) => comment.letter)).size,
  };
}

const sendersOf = (quotations) => [...new Set(quotations.map((each) => each.comment))];
const counted = (group) => ({ ...group, ...count(sendersOf(group.quotations)) });
const peopleOf = (groups) => count(sendersOf(groups.flatMap((group) => group.quotations))).people;
const ranked = (groups, key = filters.rank === "distinct" ? "distinct" : "people") => groups.sort((first, second) => second[key] - first[key]);

// The rest of a row that stands for many senders are copies, as in the coverage figures.
function receivedAs(status, { rowStatus, people }) {
  if (rowStatus === "analysed") return { analysed: 1, copies: people - 1 }[status] ?? 0;
  return rowStatus === status ? people : 0;
}

const isInGroup = (comment) => !filters.group || comment.group === filters.group;
const isFound = (comment) => isInGroup(comment) && (!filters.query || filters.query.finds([comment.text, comment.id]));
const wordsOf = ({ comment, start, end }) => comment.text.slice(start, end);
const scoresEnough = (quotation) => quotation.score >= Math.round(100 * (filters.score ?? 0));

// A person matches by their own words: the request as they put it, or a reason that they gave for it.
function filterRequest(request) {
  const { label, query } = filters;
  const given = (label || query) && Map.groupBy(request.reasons.flatMap((each) => each.quotations).filter(scoresEnough), (each) => each.comment);
  const quotations = request.quotations.filter((quotation) => {
    if (!scoresEnough(quotation) || !isInGroup(quotation.comment)) return false;
    if (!given) return true;
    const said = [quotation, ...(given.get(quotation.comment) ?? [])];
    return (!label || said.some((each) => each.label === label))
      && (!query || query.finds([...said.map(wordsOf), quotation.leadIn, quotation.comment.id]));
  });
  return quotations.length ? counted({ ...request, quotations }) : [];
}

// A label that the request lacks selects among its reasons. Those that the search finds come first.
function reasonsOf({ quotations, reasons }) {
  const senders = new Set(sendersOf(quotations));
  const label = quotations.some((each) => each.label === filters.label) ? "" : filters.label;
  const passes = (each) => senders.has(each.comment) && scoresEnough(each) && (!label || each.label === label);
  const hasHit = (quotation) => Number(filters.query?.anyTerm.test(wordsOf(quotation)) ?? 0);
  const kept = reasons
    .map((reason) => ({ ...reason, quotations: reason.quotations.filter(passes).sort((first, second) => hasHit(second) - hasHit(first)) }))
    .filter((reason) => reason.quotations.length);
  return ranked(kept.map(counted)).sort((first, second) => hasHit(second.quotations[0]) - hasHit(first.quotations[0]));
}

const findRequests = (numbers) => numbers.flatMap((number) => filterRequest(requests[number]));
