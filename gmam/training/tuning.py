"""What is chosen on dev data after training: decoding settings, calibration and link thresholds."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from gmam.scoring.given_spans import score_given_spans
from gmam.scoring.scorers import score
from modeling_gmam.decoding import logit, read_scores
from processing.batching import BATCH_TOKENS_CPU, batches_by_length
from processing.documents import Document

# Calibration can put every score of a weak model far below 0.02, so there the steps shrink in proportion.
_THRESHOLDS = [round(0.02 * 0.8**step, 5) for step in range(16, 0, -1)] + [step / 100 for step in range(2, 92, 2)]
_SMOOTHING = 3  # neighbours on each side: a small dev set's F1 curve is jagged
# With calibrated scores, F1 peaks at a threshold of half that F1. A small dev set can suggest one far from that.
_SHARES_OF_F1 = (0.4, 0.6)


def predict_all_links(pipeline: Any, documents: Sequence[Document], *, given_spans: bool) -> list[Document]:
    """With spans given, the model gets those that it can take: of two that overlap, the one it would train on."""
    if given_spans:
        documents = [_with_usable_spans(pipeline.processor, document) for document in documents]
    return pipeline(documents, threshold=0.0, given_spans=given_spans)


def _with_usable_spans(processor: Any, document: Document) -> Document:
    usable = {index for window in processor.encode_gold(document)[0] for index in window.span_components}
    return {**document, "components": [document["components"][index] for index in sorted(usable)], "relations": []}


def best_threshold(
    gold: Sequence[Document], predicted: Sequence[Document], *, given_spans: bool, default: float
) -> tuple[float, dict[str, float]]:
    """The threshold at the top of the smoothed link F1 curve, and the scores there."""
    key = "link_f1" if given_spans else "relation_f1"
    curve = [score_at(gold, predicted, threshold, given_spans=given_spans)[key] for threshold in _THRESHOLDS]
    nearby = [curve[max(0, index - _SMOOTHING) : index + _SMOOTHING + 1] for index in range(len(curve))]
    smooth = [sum(values) / len(values) for values in nearby]
    best = [threshold for threshold, value in zip(_THRESHOLDS, smooth, strict=True) if value >= max(smooth) - 1e-9]
    threshold = best[len(best) // 2] if any(curve) else default
    return threshold, score_at(gold, predicted, threshold, given_spans=given_spans)


def calibrated_threshold(
    gold: Sequence[Document], predicted: Sequence[Document], default: float
) -> tuple[float, dict[str, float]]:
    """`best_threshold` end to end, where a link's score is the chance that relation F1 counts it as right."""
    threshold, scores = best_threshold(gold, predicted, given_spans=False, default=default)
    if scores["relation_f1"]:
        lowest, highest = (round(share * scores["relation_f1"] / 100, 3) for share in _SHARES_OF_F1)
        threshold = min(max(threshold, lowest), highest)
    return threshold, score_at(gold, predicted, threshold, given_spans=False)


def score_at(
    gold: Sequence[Document], predicted: Sequence[Document], threshold: float, *, given_spans: bool
) -> dict[str, float]:
    """The headline scores with weaker links dropped. `mean_f1` chooses checkpoints."""
    kept = [{**doc, "relations": [r for r in doc["relations"] if r["score"] >= threshold]} for doc in predicted]
    scores = score_given_spans(gold, kept) if given_spans else score(gold, kept)
    if "type_f1_without_reference" in scores:  # CDCP's one `reference` would be a fifth of the type score
        scores["mean_f1"] = (scores["link_f1"] + scores["type_f1_without_reference"]) / 2
    return {name: value for name, value in scores.items() if name.endswith(("precision", "recall")) or "f1" in name}


def finish_on_dev(pipeline: Any, documents: Sequence[Document], *, tuning: bool) -> dict[str, dict[str, float]]:
    """The scores for a run's record, after `tune` if asked."""
    scores = (tune if tuning else score_dev)(pipeline, documents)
    return {name: {key: round(value, 2) for key, value in values.items()} for name, values in scores.items()}


def score_dev(pipeline: Any, documents: Sequence[Document]) -> dict[str, dict[str, float]]:
    """The scores under the model's settings as they stand, named as in a run's record."""
    config = pipeline.model.config
    modes = {"dev_given_spans": (True, config.given_spans_threshold)}
    if config.finds_spans:
        modes["dev"] = (False, config.link_threshold)
    return {
        name: score_at(documents, predict_all_links(pipeline, documents, given_spans=given), limit, given_spans=given)
        for name, (given, limit) in modes.items()
    }


def tune(pipeline: Any, documents: Sequence[Document]) -> dict[str, dict[str, float]]:
    """Set the model's decoding settings, calibration and thresholds to the best. Returns what `score_dev` would."""
    config = pipeline.model.config
    grid = config.decoding_grid
    trials = []
    for values in itertools.product(*grid.values()):
        settings: dict[str, Any] = dict(zip(grid, values, strict=True))
        config.update({**settings, "calibration": {}})
        config.calibration = settings["calibration"] = _fit_calibration(pipeline, documents)
        scores: dict[str, float] = {}
        if config.finds_spans:
            predicted = predict_all_links(pipeline, documents, given_spans=False)
            settings["link_threshold"], scores = calibrated_threshold(documents, predicted, config.link_threshold)
        trials.append((scores, settings))
    scores, settings = max(trials, key=lambda trial: trial[0].get("mean_f1", 0))
    config.update(settings)
    predicted = predict_all_links(pipeline, documents, given_spans=True)
    config.given_spans_threshold, given_scores = best_threshold(
        documents, predicted, given_spans=True, default=config.given_spans_threshold
    )
    return {"dev_given_spans": given_scores} | ({"dev": scores} if scores else {})


def _fit_calibration(pipeline: Any, documents: Sequence[Document]) -> dict[str, list[float]]:
    """Each factor of a score is fitted on the cases where the factors before it were right."""
    processor, model = pipeline.processor, pipeline.model
    windows = [window for document in documents for window in processor.encode_gold(document)[0]]
    given = not model.config.finds_spans
    cases: dict[str, list[tuple[float, bool]]] = {"boundary": [], "label": [], "link": []}
    for indices in batches_by_length([len(window.input_ids) for window in windows], BATCH_TOKENS_CPU):
        batch = [windows[index] for index in indices]
        tensors = {name: value.to(model.device) for name, value in processor.collate(batch, spans=given).items()}
        for window, scores in zip(batch, model.score_windows(**tensors), strict=True):
            graph = read_scores(scores, {}, 0.0, given_spans=given)
            positions, right = {span: position for position, span in enumerate(window.spans)}, {}
            for index, span in enumerate(graph.spans):
                position = positions.get((span.first, span.last))
                cases["boundary"].append((span.boundary_score, position is not None))
                if position is not None:
                    cases["label"].append((span.label_score, span.label == window.span_labels[position]))
                    if given or span.label == window.span_labels[position]:
                        right[index] = position
            cases["link"] += [
                (link.pair_score, (right[link.source], right[link.target], link.label) in window.links)
                for link in graph.links
                if link.source in right and link.target in right
            ]
    return {name: fit_platt(found) for name, found in cases.items() if len({right for _, right in found}) == 2}


def fit_platt(cases: Sequence[tuple[float, bool]]) -> list[float]:
    """The slope and offset that best turn probabilities into chances, held near 1 and 0 when cases are few."""
    logits = torch.from_numpy(logit(np.array([probability for probability, _ in cases])))
    outcomes = torch.tensor([float(right) for _, right in cases], dtype=torch.float64)
    parameters = torch.zeros(2, dtype=torch.float64, requires_grad=True)  # the slope's logarithm, and the offset
    optimizer = torch.optim.LBFGS([parameters], max_iter=100, line_search_fn="strong_wolfe")

    def closure() -> torch.Tensor:
        optimizer.zero_grad()
        scaled = parameters[0].exp() * logits + parameters[1]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(scaled, outcomes, reduction="sum")
        loss = loss + parameters.square().sum() / 2
        loss.backward()
        return loss

    optimizer.step(closure)
    return [round(parameters[0].exp().item(), 4), round(parameters[1].item(), 4)]
