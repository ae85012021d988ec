"""Label Studio's JSON tasks: exports in, pre-annotations out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from datasets_scripts.annotations import Link, Span, build_document, expecting, extent_of, text_to_annotate
from datasets_scripts.formats.jsonl import write_list
from datasets_scripts.notices import Notices
from datasets_scripts.options import ReadOptions
from datasets_scripts.records import Record
from datasets_scripts.sources import Source
from processing.documents import Document, InputError

# Label Studio numbers tasks itself on import, so a document's id travels in the task's data.
_ID_KEY = "document_id"
_ADDRESS = re.compile(r"https?://\S+|(?:/data/|/tasks/|/storage-data/|upload/|(?:s3|gs|azure-blob|redis)://).+")


def recognises(values: dict[str, Any]) -> bool:
    task = _task_of(values)
    is_task = isinstance(task.get("data"), dict) and ("annotations" in task or "predictions" in task)
    return is_task or _is_minimal_export(values)


def _task_of(values: dict[str, Any]) -> dict[str, Any]:
    """A target storage holds annotations with their task inside, and early versions called them completions."""
    if isinstance(values.get("task"), dict) and isinstance(values.get("result"), list):
        return {**values["task"], "annotations": [values]}
    return {"annotations": values["completions"], **values} if "completions" in values else values


def _is_minimal_export(values: dict[str, Any]) -> bool:
    return {"annotation_id", "annotator", "lead_time"} <= values.keys()


def convert(record: Record, source: Source, options: ReadOptions, notices: Notices) -> Iterator[Document]:
    task, place = _task_of(record.values), record.place
    if _is_minimal_export(task):
        raise InputError(f"{place}: Label Studio's JSON-MIN has no relations. Export the project as JSON.")
    with expecting("Label Studio", place):
        results = _chosen_results(task, place, notices)
        if results is None:
            notices.count(place, "Label Studio tasks that were never annotated, left out")
            return
        if any("startOffset" in result.get("value", {}) for result in results):
            raise InputError(
                f"{place}: it is from a HyperText or Paragraphs project, whose spans aren't offsets in one text. "
                "Annotate with the <Text> tag."
            )
        data = dict(task["data"])
        text = data.pop(_text_key(data, results, options, place))
        if _ADDRESS.fullmatch(text.strip()) and _ID_KEY not in data:
            raise InputError(
                f"{place}: the task holds a file's address, not its text ({text[:80]!r}). "
                "Put the file's text in place of the address."
            )
        id = data.pop(options.id_column or _ID_KEY, task.get("id", f"{source.id}-{record.number}"))
        spans, links = _graph(results, place, notices)
        meta = data.pop("meta") if isinstance(data.get("meta"), dict) else {}
        yield build_document({"id": id, "text": text, "meta": meta | data}, spans, links, place, notices)


def _chosen_results(task: dict[str, Any], place: str, notices: Notices) -> list[dict[str, Any]] | None:
    # An export always has `annotations`, so predictions that nobody checked never pass for them.
    candidates = task["annotations"] if "annotations" in task else task.get("predictions")
    candidates = [candidate for candidate in candidates or [] if not candidate.get("was_cancelled")]
    if not candidates:
        return None
    if len(candidates) > 1:
        notices.count(place, "Tasks annotated several times, read from the ground truth or else the latest")
    chosen = max(reversed(candidates), key=lambda c: (bool(c.get("ground_truth")), c.get("updated_at") or ""))
    return chosen["result"]


def _text_key(data: dict[str, Any], results: list[dict[str, Any]], options: ReadOptions, place: str) -> str:
    regions = [result for result in results if "start" in result.get("value", {})]
    tags = {region.get("to_name") for region in regions}
    if len(tags) > 1:
        raise InputError(f"{place}: its spans lie in {len(tags)} different texts. Annotate one text a task.")
    keys = [key for key, value in data.items() if isinstance(value, str)]
    if options.text_columns:
        if options.text_columns[0] not in keys:
            raise InputError(f"{place}: --text-column must be one of the task's texts: {', '.join(keys)}.")
        return options.text_columns[0]
    # `to_name` names a tag of the labelling interface, which needn't be called what its data is.
    quote = regions[0]["value"].get("text") or "" if regions else ""

    def evidence(key: str) -> tuple[int, ...]:
        # Spans come without their words when the text was fetched from an address.
        is_fetched = bool(regions and not quote and _ADDRESS.fullmatch(data[key]))
        return quote in data[key], key in tags, key == "text", is_fetched, len(data[key])

    return max(keys, key=evidence)


def _graph(results: list[dict[str, Any]], place: str, notices: Notices) -> tuple[dict[Any, Span], list[Link]]:
    spans: dict[Any, Span] = {}
    links = []
    for number, result in enumerate(results, 1):
        value = result.get("value", {})
        if result["type"] == "relation":
            pair = (result["from_id"], result["to_id"])
            pairs = {"right": [pair], "left": [pair[::-1]], "bi": [pair, pair[::-1]]}
            for source, target in pairs[result.get("direction") or "right"]:
                links += [Link(source, target, label, score) for label, score in _scores_by_label(result).items()]
        elif result["type"] in ("labels", "taxonomy", "choices") and "start" in value:
            span = spans.setdefault(result.get("id", number), Span([extent_of(value)], "", value.get("text")))
            if result["type"] == "choices":
                choices = value["choices"]
                span.attributes[result["from_name"]] = choices[0] if len(choices) == 1 else choices
                continue
            labels = [span.label] if span.label else []
            labels += value.get("labels", []) + [path[-1] for path in value.get("taxonomy", [])]
            if len(labels) > 1:
                notices.count(place, "Spans with several labels, each read with its first")
            span.label, span.score = labels[0] if labels else "", result.get("score")
        else:
            notices.count(place, f"Label Studio results of type {result['type']!r}, left out")
    return spans, links


def _scores_by_label(relation: dict[str, Any]) -> dict[str, float | None]:
    """The writer's `scores` hold until the relation's labels are changed."""
    labels, scores = relation.get("labels") or [], relation.get("scores")
    if scores and set(filter(None, scores)) == set(labels):
        return scores
    return dict.fromkeys(labels or [""], relation.get("score"))


def write(documents: Iterable[Document], stream: TextIO) -> None:
    write_list(map(_task, documents), stream)


def _task(document: Document) -> dict[str, Any]:
    text = text_to_annotate(document, "Label Studio")
    results = []
    for number, component in enumerate(document["components"]):
        start, end = component["start"], component["end"]
        region = {"id": f"c{number}", "to_name": "text"}
        extent = {"start": start, "end": end, "text": text[start:end]}
        value = {**extent, "labels": [component["label"]] if component["label"] else []}
        results.append({**region, "from_name": "label", "type": "labels", "value": value, **_score(component)})
        for name, choice in component.get("attributes", {}).items():
            value = {**extent, "choices": choice if isinstance(choice, list) else [str(choice)]}
            results.append({**region, "from_name": name, "type": "choices", "value": value})
    results += _relations(document)
    data = {"text": text, _ID_KEY: document.get("id"), "meta": document.get("meta")}
    return {
        "data": {key: value for key, value in data.items() if value is not None},
        "predictions": [{"model_version": "gmam", "result": results}],
    }


def _relations(document: Document) -> Iterator[dict[str, Any]]:
    """Label Studio keeps one relation for a pair, so that one gets all the pair's labels."""
    by_pair = defaultdict(list)
    for relation in document["relations"]:
        by_pair[relation["source"], relation["target"]].append(relation)
    for (source, target), relations in by_pair.items():
        scores = {relation["label"]: relation.get("score") for relation in relations}
        ends = {"from_id": f"c{source}", "to_id": f"c{target}", "direction": "right"}
        scored: dict[str, Any] = {"scores": scores} if len(scores) > 1 else _score(relations[0])
        yield {"type": "relation", **ends, "labels": list(filter(None, scores)), **scored}


def _score(item: dict[str, Any]) -> dict[str, float]:
    return {"score": item["score"]} if "score" in item else {}
