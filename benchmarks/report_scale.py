"""Time `gmam report` on N invented predictions, and the opening of its page in Chromium.

python benchmarks/report_scale.py 50000
python benchmarks/report_scale.py 400 --town --screenshot docs/report.png
"""

import argparse
import json
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

# Each measure: what it is done to, ways to ask for it and for its opposite, and reasons for each.
MEASURES = [
    (
        ["night bus", "ferry", "market shuttle", "school bus", "mobile library", "branch line"],
        ["Keep the {} running", "The council should not cut the {}", "Save the {}", "The {} must stay"],
        ["Scrap the {}", "Do not keep the {}", "The council should stop running the {}"],
        ["Shift workers have no other way to get about", "People who work shifts have no other transport",
         "I use it {often}", "A taxi costs {sum} pounds each way", "Half of our street has no car"],
        ["It runs nearly empty", "Hardly anyone uses it", "It loses {sum} thousand pounds a year"],
    ),
    (
        ["library", "swimming pool", "clinic", "recycling centre", "museum", "youth club", "post office"],
        ["Open the {} on Sundays", "The {} should have Sunday hours", "We need the {} open on Sundays"],
        ["Keep the {} closed on Sundays", "The {} should not open on Sundays"],
        ["Sunday is the only day that working parents have free", "Many parents are free only on Sundays",
         "The queue on Saturday took {sum} minutes", "I find it shut {often}"],
        ["The staff deserve a day of rest", "Sunday wages would cost {sum} thousand pounds"],
    ),
    (
        ["footbridge", "towpath", "playground", "sea wall", "cycle lane", "bus shelter", "market roof"],
        ["Repair the {}", "The {} needs to be fixed", "The council must mend the {}", "Get the {} repaired"],
        ["Do not spend money on repairing the {}", "The {} should be removed, not repaired"],
        ["It is dangerous for children", "Children could get hurt there", "I pass it {often}",
         "It has been broken for {sum} weeks"],
        ["The repairs would cost {sum} thousand pounds", "It will only be damaged again"],
    ),
    (
        ["parking charge", "allotment rent", "mooring fee", "garden waste fee", "stall rent", "bus fare"],
        ["Lower the {}", "The {} should be reduced", "Bring the {} down", "The council ought to cut the {}"],
        ["Raise the {}", "The {} should go up"],
        ["Pensioners cannot afford it", "It is too expensive for people on a pension",
         "It has risen by {sum} percent", "I have to pay it {often}"],
        ["The town needs the income", "It has not changed for {sum} months"],
    ),
]  # fmt: skip
PLACES = [
    f"{first}{second}"
    for first in [
        "Ash",
        "Birch",
        "Cold",
        "Elm",
        "Fen",
        "Hazel",
        "Marl",
        "Oak",
        "Rush",
        "Thorn",
        "Well",
        "Yew",
    ]
    for second in ["bridge", "combe", "field", "ford", "gate", "ham", "hurst", "ley", "mouth", "wick"]
]
OPENERS = ["", "", "", "In short, ", "Finally, ", "Also, ", "Above all, ", "If nothing else, "]
CONDITIONS = [
    "",
    "",
    "",
    "",
    " this year",
    " from next spring",
    " whatever the budget",
    " for the sake of residents",
]
OFTEN = ["every day", "twice a week", "most weekends", "every month", "all winter"]
ASIDES = [
    "I have lived in {place} for {sum} years",
    "My family moved here from {place} when I was {sum}",
    "About {sum} of us came to the meeting in {place}",
    "The leaflet reached {place} only {sum} hours before the deadline",
    "I drive to {place} {often}",
    "Our shop in {place} serves {sum} customers a day",
    "The survey of {place} had just {sum} replies",
    "Things were run better in {place} {sum} years ago",
]
FORM_LETTER = [
    ("Lower the parking charge.", "policy", None),
    ("Shoppers now drive to the retail park, where parking is free.", "fact", 0),
    (
        "The high street cannot survive another year like the last one, and neither can its traders.",
        "value",
        0,
    ),
]
UNUSABLE = [
    "See attached file.",
    "Our response is in the attached PDF.",
    "",
    "Der Nachtbus muss unbedingt bleiben.",
]
TOWN_THEMES = """name,description
Transport,"the night bus, the ferry, shuttles and taxis"
Sunday opening,"the library, the pool or the clinic open on Sundays"
Repairs,"repair the broken footbridge, towpath or playground"
Fees and charges,"parking charges, rents and fees that people can't afford"
The consultation,"the leaflet, the deadline, the survey and the meeting"
Shops,"our shop, its customers and the high street"
"""

Sentence = tuple[str, str, int | None]  # its text, its label, and the sentence that it is a reason for


def invent_comment(rng: random.Random, is_town: bool) -> list[Sentence]:
    """In a region, most requests name a place, which makes for thousands of distinct ones."""

    def fill(template: str) -> str:
        return template.format(place=rng.choice(PLACES), sum=rng.randint(9, 90), often=rng.choice(OFTEN)) + "."

    sentences: list[Sentence] = []
    for things, asks, opposites, reasons, objections in rng.sample(MEASURES, rng.choice([1, 1, 1, 1, 2])):
        thing = rng.choices(things, [1 / rank**2 for rank in range(1, len(things) + 1)])[0]
        if not is_town and rng.random() < 0.9:
            thing = f"{rng.choice(PLACES)} {thing}"
        wordings, grounds = (asks, reasons) if rng.random() < 0.75 else (opposites, objections)
        opener, request = rng.choice(OPENERS), rng.choice(wordings).format(thing)
        request = opener + request[0].lower() + request[1:] if opener else request
        target = len(sentences)
        sentences.append((f"{request}{rng.choice(CONDITIONS)}.", "policy", None))
        for reason in rng.sample(grounds, rng.choice([0, 1, 1, 2])):
            label = "testimony" if reason.startswith("I ") else "fact" if "{sum}" in reason else "value"
            sentences.append((fill(reason), label, target))
    return sentences + [(fill(aside), "testimony", None) for aside in rng.sample(ASIDES, rng.randint(3, 6))]


def to_document(sentences: list[Sentence], rng: random.Random) -> dict[str, Any]:
    components, start = [], 0
    for text, label, _ in sentences:
        components.append({"start": start, "end": start + len(text), "label": label, "score": rng.uniform(0.5, 1)})
        start += len(text) + 1
    relations = [
        {"source": source, "target": target, "label": "reason", "score": rng.uniform(0.3, 0.9)}
        for source, (_, _, target) in enumerate(sentences)
        if target is not None
    ]
    return {
        "text": " ".join(text for text, _, _ in sentences),
        "components": components,
        "relations": relations,
    }


def invent_predictions(count: int, is_town: bool) -> Iterator[dict[str, Any]]:
    """A town's consultation also gets a form letter, and rows that can't be used."""
    rng = random.Random(0)
    for number in range(1, count + 1):
        draw = rng.random() if is_town else 1
        if draw < 0.08:
            document = {"text": rng.choice(UNUSABLE)}
        elif draw < 0.22:
            addition = invent_comment(rng, is_town)[-1:] if draw < 0.12 else []
            document = to_document([*FORM_LETTER, *addition], rng)
        else:
            document = to_document(invent_comment(rng, is_town), rng)
        respondent = rng.choices(["Resident", "Business", "Visitor"], [6, 2, 1])[0]
        yield {"id": f"C-{number:04}", **document, "meta": {"Respondent": respondent}}


def time_page(page_path: Path, screenshot: Path | None) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1100, "height": 760})
        start = time.perf_counter()
        page.goto(page_path.resolve().as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        opened = time.perf_counter()
        if screenshot:
            page.screenshot(path=screenshot)
        listing = time.perf_counter()
        page.click("nav [data-view=requests]")
        page.wait_for_selector("#view .tally")
        searching = time.perf_counter()
        page.fill("[name=search]", "ferry")
        page.wait_for_selector("#view .tally:has-text('ferry')")
        return {
            "open_seconds": opened - start,
            "requests_seconds": searching - listing,
            "search_seconds": time.perf_counter() - searching,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", type=int, help="how many predictions to invent")
    parser.add_argument("--town", action="store_true", help="few requests, a codebook, a form letter and unusable rows")
    parser.add_argument("--screenshot", type=Path, help="save a picture of the page here")
    parser.add_argument("--keep", type=Path, help="leave the predictions and the page in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = arguments.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        predictions, page = folder / "predictions.jsonl", folder / "report.html"
        with predictions.open("w", encoding="utf-8") as stream:
            stream.writelines(json.dumps(each) + "\n" for each in invent_predictions(arguments.count, arguments.town))
        command = ["gmam", "report", predictions, "-o", page, "--json", "--group-by", "Respondent"]
        if arguments.town:
            (themes := folder / "themes.csv").write_text(TOWN_THEMES, encoding="utf-8")
            command += ["--themes", themes]
        start = time.perf_counter()
        summary = json.loads(subprocess.check_output([sys.executable, "-m", *command]))
        build_seconds = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        figures = {
            **summary["coverage"],
            "requests_made": sum(request["count"] for request in summary["requests"]),
            "groups": len(summary["requests"]),
            "build_seconds": build_seconds,
            "peak_gigabytes": peak / 1e9,
            "page_megabytes": page.stat().st_size / 1e6,
            **time_page(page, arguments.screenshot),
        }
    for name, value in figures.items():
        print(f"{name:<20}{round(value, 2):>10,}")


if __name__ == "__main__":
    main()
