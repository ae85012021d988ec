"""Guesses how each text's pointers go on, without the decoder. A wrong guess costs time, and changes no result."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from .gmam_constraints import ConstrainedPointerLogitsProcessor
from .gmam_tuples import NONE, RELATION, SOURCE_START, TARGET_START, TUPLE_LENGTH

_STEPS_WORTH_A_CALL = 48  # on a CPU, reading the decoder's weights takes as long as this many steps through them
_LONGEST_DRAFT = 8 * TUPLE_LENGTH


class _Spans(NamedTuple):
    """A text's guide: each span's end and type by its start, and each link's odds by target, then source."""

    rests: dict[int, list[int]]
    odds: dict[int, dict[int, float]]


class Drafter:
    def __init__(self, constraints: ConstrainedPointerLogitsProcessor) -> None:
        self.walks, self.usual_relation = constraints.walks, constraints.layout.first_relation
        self.texts = [_read_guide(constraints, text) for text in range(len(constraints.word_counts))]

    def draft(self, written: Mapping[int, list[int]]) -> list[list[int]]:
        """Continue each text until a further guess is more likely to waste steps than to save a call."""
        relations = Counter(label for pointers in written.values() for label in pointers[RELATION::TUPLE_LENGTH])
        del relations[NONE]
        self.usual_relation = max(relations, key=relations.__getitem__, default=self.usual_relation)
        # The texts with most spans to go decide how many calls there are.
        weights = [(1 + len(self._spans_to_go(text, pointers))) ** 2 for text, pointers in written.items()]
        total = sum(weights)
        return [
            self._continue(text, pointers, _STEPS_WORTH_A_CALL * weight / total)
            for (text, pointers), weight in zip(written.items(), weights, strict=True)
        ]

    def _continue(self, text: int, written: list[int], steps_to_save: float) -> list[int]:
        pointers, chance = list(written), 1.0
        while len(pointers) - len(written) < _LONGEST_DRAFT and (guess := self._guess(text, pointers)):
            chance *= guess[1]
            is_hard = len(pointers) % TUPLE_LENGTH == SOURCE_START
            if is_hard and chance * steps_to_save < (1 - chance) * TUPLE_LENGTH:
                break
            pointers.append(guess[0])
        return pointers[len(written) :]

    def _guess(self, text: int, pointers: list[int]) -> tuple[int, float] | None:
        """The likeliest next pointer and its chance, if there is one that doesn't end the sequence."""
        slot, (rests, odds) = len(pointers) % TUPLE_LENGTH, self.texts[text]
        done, current = pointers[: len(pointers) - slot], pointers[len(pointers) - slot :]
        if slot > SOURCE_START and current[SOURCE_START] == NONE:
            return NONE, 1.0
        if slot == RELATION:
            return self.usual_relation, 1.0
        if slot not in (TARGET_START, SOURCE_START):
            start = TARGET_START if slot < SOURCE_START else SOURCE_START
            return (rests[current[start]][slot - start - 1], 1.0) if rests else None
        if not self.walks:
            return None

        last = done[-TUPLE_LENGTH:] or [NONE] * TUPLE_LENGTH
        target = (current or last)[TARGET_START]
        is_return = target == last[TARGET_START]
        options = {}
        if not is_return or last[SOURCE_START] != NONE:
            after = last[SOURCE_START] if is_return else NONE
            options = {source: value for source, value in odds[target].items() if source > after}
        if slot == TARGET_START:
            onward = self._spans_to_go(text, pointers)[:1]
            options = {target: sum(options.values())} if options else {}
            options[onward[0] if onward else NONE] = 1.0
        elif not is_return:
            options[NONE] = 1.0
        best = max(options, key=options.__getitem__, default=NONE)
        return None if slot == TARGET_START and best == NONE else (best, options[best] / sum(options.values()))

    def _spans_to_go(self, text: int, pointers: list[int]) -> list[int]:
        reached = max(pointers[TARGET_START::TUPLE_LENGTH], default=NONE)
        return [start for start in self.texts[text].rests if start > reached]


def _read_guide(constraints: ConstrainedPointerLogitsProcessor, text: int) -> _Spans:
    if (guide := constraints.guide) is None:
        return _Spans({}, {})
    found = (guide.places[text] >= 0).nonzero()[:, 0]
    starts = found.tolist()
    rests = zip(starts, guide.ends[text, found].tolist(), guide.types[text, found].tolist(), strict=True)
    logits = guide.source_prior(found.new_full(found.shape, text), found)[:, found] + constraints.config.none_penalty
    priors = logits.clamp(-20, 20).exp().tolist()
    odds = {
        target: {source: value for source, value in zip(starts, row, strict=True) if source != target}
        for target, row in zip(starts, priors, strict=True)
    }
    return _Spans({start: [end, label] for start, end, label in rests}, odds)
