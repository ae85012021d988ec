"""An invented, model-labelled docket as a table of filings, from which a test can work out any count."""

import random
from dataclasses import dataclass

from gmam.screening.failures import failed_document
from processing.documents import InputError, make_document

KEEP, SCRAP, SELL = "Keep the night bus running.", "Do not keep the night bus running.", "Sell the depot to a builder."
POOL, LAMPS, TREES = "Open the pool in September.", "Replace the broken street lamps.", "Plant oaks along the river."
SCRIPT = "Ban </script><!--<script>alert(1)</script><img src=x onerror=alert(2)> from leaflets."
NURSES, NO_CAR, EMPTY = "because nurses ride it home.", "I have never owned a car.", "Most seats stay vacant."
COSTLY, WARM = "Fuel is expensive, admittedly.", "The water is still warm then, and schools have nowhere else to teach."
LABELS = {NO_CAR: "testimony"}
REASONS = {KEEP: [NURSES, NO_CAR, COSTLY], SCRAP: [EMPTY], SELL: [], LAMPS: []}
OPPOSED = {KEEP: [SCRAP, SELL], SCRAP: [KEEP], SELL: [KEEP]}
THEMES = {"Buses": [KEEP, SCRAP, SELL], "Swimming": [POOL], f"Streets {SCRIPT}": [LAMPS, SCRIPT]}
REMARKS = [
    "",
    "",
    "AI wrote it.",
    "She said it again.",
    "No digital\nID here.",
    "My ID is not digital.",
    "夜间公交车很好",
]
WORDS = "apple barn cloud dune elm fern gate hill inn jam kite lane mill nest owl pond quay reed sail tarn".split()  # noqa: SIM905
SCORES = {
    "data": "CDCP",
    "split": "test",
    "component_precision": 61.6,
    "relation_precision": 40.2,
    "relation_recall": 25,
}


@dataclass(frozen=True)
class Filing:
    id: str
    request: str = ""
    reasons: tuple = ()
    before: str = ""
    after: str = ""
    score: float = 0.9
    ward: str = "North"
    sender: str = ""
    copies: int = 1
    status: str = "analysed"

    @property
    def text(self):
        return " ".join(filter(None, [self.before, self.request, *self.reasons, self.after]))

    @property
    def theme(self):
        return next((name for name, requests in THEMES.items() if self.request in requests), "In no theme")


def _invent():
    rng = random.Random(0)

    def filler(length=24):
        return " ".join(rng.choices(WORDS, k=length)).capitalize() + "."

    yield from (Filing(f"e{number}", status="empty") for number in range(60))
    for number, request in enumerate([KEEP] * 34 + [SCRAP] * 14 + [LAMPS] * 5 + [SELL] * 2):
        yield Filing(
            f"c{number}",
            request,
            tuple(each for each, odds in zip(REASONS[request], [0.7, 0.4, 0.15], strict=False) if rng.random() < odds),
            before=f"{filler()} {rng.choice(REMARKS)}",
            score=rng.choice([0.3, 0.497, 0.5, 0.9]),
            ward=rng.choice(["North", "North", "South", "East"]),
            sender="Twice" if number in (1, 2) else "",
        )
    yield Filing("p1", POOL, (WARM,), copies=1200)
    yield Filing("p2", POOL, (WARM,), after="I swim there every single morning.", status="copies", ward="South")
    yield Filing(
        "long", TREES, before=f'🌳 It&#39;s said: "{TREES}"<br/>{filler(1500)} 🌳 Here is mine.', after="Thanks."
    )
    yield Filing(SCRIPT, SCRIPT, (f"Look at {SCRIPT[4:]}",), ward=SCRIPT)
    yield Filing("voice", before="Nobody answers the telephone.")
    yield Filing("half", before=f"{filler()} Please see the attached PDF.", status="partly_read")
    yield Filing("file", before="See attached.", status="attachment_only", copies=3)
    yield Filing("a.csv, line 7", status="failed", ward="(blank)")


FILINGS = list(_invent())
READ = [each for each in FILINGS if each.status in ("analysed", "copies", "partly_read")]


def people(filings):
    return sum({each.sender or each.id: each.copies for each in filings}.values())


def asking(*requests, among=READ):
    return [each for each in among if each.request in requests]


def _document(filing):
    if filing.status == "failed":
        return failed_document(InputError(f"{filing.id}: a quote is left open."))
    text, components = filing.text, []
    for words in filter(None, [filing.request, *filing.reasons]):
        start = text.rindex(words)
        label, score = (LABELS.get(words, "fact"), 0.9) if components else ("policy", filing.score)
        components.append({"start": start, "end": start + len(words), "label": label, "score": score})
    relations = [
        {"source": place, "target": 0, "label": "objection" if reason == COSTLY else "reason", "score": 0.6}
        for place, reason in enumerate(filing.reasons, 1)
    ]
    flags = ["attachment-only"] if filing.status == "attachment_only" else []
    cells = {"Ward": filing.ward, "Name": f"kept-private {filing.sender or filing.id}", "Copies": filing.copies}
    record = {"id": filing.id, "text": text, "components": components, "relations": relations, "flags": flags}
    return make_document(record | cells, filing.id)


def summarise():
    """Themes and sides come from the table, so that the page is tested apart from the models that find them."""
    from gmam.analysis.meaning import Meaning
    from gmam.analysis.summary import Summary
    from gmam.analysis.theme_passages import Passage
    from gmam.analysis.themes import Theme

    summary = Summary(list(map(_document, FILINGS)), Meaning(), copies_columns=["Copies"], submitter_column="Name")
    names = sorted(THEMES, key=lambda name: -people(asking(*THEMES[name])))
    summary.themes = [Theme(name, f"About {name}", []) for name in names]
    summary.unthemed = [FILINGS.index(each) for each in READ if each.theme not in names]
    headings = [request.quotations[0].text for request in summary.requests]
    for heading, request in zip(headings, summary.requests, strict=True):
        theme = asking(heading)[0].theme
        request.theme = names.index(theme) if theme in names else None
        request.opposes = [headings.index(each) for each in OPPOSED.get(heading, [])]
        if theme in names:
            passages = [Passage(each.document, each.start, each.end, each.text) for each in request.quotations]
            summary.themes[request.theme].passages.extend(passages)
    return summary


def write(summary, folder, **options):
    from gmam.report.page import write_page

    with (folder / "report.html").open("w", encoding="utf-8") as stream:
        write_page(summary, stream, scores=SCORES, **options)
    return folder / "report.html"
