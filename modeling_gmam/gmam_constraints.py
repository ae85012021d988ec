"""The constrained pointer mechanism (Bao et al., section 4.2): which pointers may come next."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import LogitsProcessor

from .gmam_config import GMAMConfig
from .gmam_tuples import (
    EOS,
    NONE,
    PAD,
    RELATION,
    SOURCE_END,
    SOURCE_START,
    SOURCE_TYPE,
    TARGET_END,
    TARGET_START,
    TARGET_TYPE,
    TUPLE_LENGTH,
    PointerLayout,
)
from .layers import take

MAX_TUPLES = 146  # as many as fit BART's 1,024 positions


def valid_pointers(
    layout: PointerLayout,
    tuples: Tensor,
    slots: Tensor,
    word_counts: Tensor,
    width: int,
    *,
    one_word: bool,
    avoid_dead_ends: bool,
) -> Tensor:
    """The proxy distribution Q, (..., width): the labels of the auxiliary task, and the mask in decoding.

    `tuples` (..., 7) holds the tuple being written, `slots` (...) the place to fill, and `word_counts` (...) the
    text's length. Only places before the slot are read. `avoid_dead_ends` rules out a start that has no valid end.
    """
    pointer = torch.arange(width, device=tuples.device)
    slot, stop = slots.unsqueeze(-1), layout.first_word + word_counts.unsqueeze(-1)
    target_start, target_end, _, source_start = tuples[..., :SOURCE_END].unsqueeze(-1).unbind(dim=-2)
    least = 0 if one_word else 1  # from a start to its end
    room = least if avoid_dead_ends else 0
    is_word = (pointer >= layout.first_word) & (pointer < stop)
    is_start = is_word & (pointer + room < stop)
    beside_target = (pointer + room < target_start) | (pointer > target_end)
    same_side = (source_start > target_end) | (pointer < target_start)

    valid = (
        (slot == TARGET_START) & (is_start | (pointer == EOS))
        | (slot == TARGET_END) & is_word & (pointer >= target_start + least)
        | ((slot == TARGET_TYPE) | (slot == SOURCE_TYPE)) & layout.is_type(pointer)
        | (slot == SOURCE_START) & (is_start & beside_target | (pointer == NONE))
        | (slot == SOURCE_END) & is_word & (pointer >= source_start + least) & same_side
        | (slot == RELATION) & layout.is_relation(pointer)
    )
    valid = torch.where((slot > SOURCE_START) & (source_start == NONE), pointer == NONE, valid)
    # Beam search also scores hypotheses that are past saving, and a row with nothing open would give NaN.
    return valid | (pointer == EOS) & ~valid.any(dim=-1, keepdim=True)


def proxy_distributions(
    layout: PointerLayout, targets: Tensor, word_counts: Tensor, width: int, *, one_word: bool
) -> Tensor:
    """Q for every step of gold `targets` (batch, steps), as in Table 1."""
    steps = torch.arange(targets.shape[1], device=targets.device)
    tuples = nn.functional.pad(targets, (0, -len(steps) % TUPLE_LENGTH), value=PAD).unflatten(1, (-1, TUPLE_LENGTH))
    return valid_pointers(
        layout,
        tuples[:, steps // TUPLE_LENGTH],
        steps % TUPLE_LENGTH,
        word_counts.unsqueeze(1),
        width,
        one_word=one_word,
        avoid_dead_ends=False,
    )


class Guide(NamedTuple):
    """Spans that decoding must keep to. The first three are (batch, width), by start pointer."""

    ends: Tensor  # PAD where no span starts
    types: Tensor
    places: Tensor  # the span's index, or -1
    link_logits: Tensor | None  # (batch, source, target)

    @classmethod
    def from_spans(
        cls, layout: PointerLayout, spans: Tensor, labels: Tensor, width: int, link_logits: Tensor | None = None
    ) -> "Guide":
        rows, columns = (spans[..., 0] >= 0).nonzero(as_tuple=True)
        starts, last = (layout.first_word + spans[rows, columns]).unbind(dim=-1)
        ends, types = spans.new_full((2, len(spans), width), PAD)
        ends[rows, starts], types[rows, starts] = last, layout.first_type + labels[rows, columns]
        return cls(ends, types, torch.full_like(ends, -1).index_put((rows, starts), columns), link_logits)

    def source_prior(self, texts: Tensor, target_starts: Tensor) -> Tensor:
        """(rows, width): what to add to each pointer's logit as the start of a source, for each row's target."""
        places = self.places[texts]
        if self.link_logits is None:
            return torch.zeros_like(places, dtype=torch.float)
        by_span = self.link_logits[texts, :, self.places[texts, target_starts]]
        return by_span.gather(1, places.clamp(min=0)) * (places >= 0)


class ConstrainedPointerLogitsProcessor(LogitsProcessor):
    """Equation 10, with a guide, the `none` penalty and the end of a loop. Returns log-probabilities."""

    def __init__(
        self,
        layout: PointerLayout,
        config: GMAMConfig,
        word_counts: Tensor,
        width: int,
        guide: Guide | None = None,
    ) -> None:
        self.layout, self.config, self.width = layout, config, width
        self.word_counts, self.guide = word_counts, guide
        self.walks = guide is not None and config.tuple_order == "text"  # takes each span as a target, in turn

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        texts = torch.arange(len(input_ids), device=input_ids.device) // (len(input_ids) // len(self.word_counts))
        valid, bias = self.constrain(input_ids[:, 1:], texts)
        return (scores + bias).masked_fill(~valid, -torch.inf).log_softmax(dim=-1)

    def constrain(self, written: Tensor, texts: Tensor) -> tuple[Tensor, Tensor]:
        """What may follow each row of `written` (rows, steps), and a bias on it. `texts` names each row's text.

        Shorter rows end in PAD.
        """
        padded = nn.functional.pad(written, (0, TUPLE_LENGTH - written.shape[1] % TUPLE_LENGTH), value=PAD)
        tuples, lengths = padded.unflatten(1, (-1, TUPLE_LENGTH)), (written != PAD).sum(dim=1)
        counts, slots = lengths // TUPLE_LENGTH, lengths % TUPLE_LENGTH
        current, word_counts = take(tuples, counts), self.word_counts[texts]
        pointer = torch.arange(self.width, device=written.device)
        if self.config.cpm_decoding or self.guide is not None:
            one_word = self.config.one_word_components or self.guide is not None
            valid = valid_pointers(
                self.layout, current, slots, word_counts, self.width, one_word=one_word, avoid_dead_ends=True
            )
        else:
            valid = (pointer >= EOS) & (pointer < self.layout.first_word + word_counts.unsqueeze(1))
        if self.guide is not None:
            valid &= self._on_guide(self.guide, current, slots.unsqueeze(1), texts, pointer)

        at_target, at_source = (slots == TARGET_START).unsqueeze(1), (slots == SOURCE_START).unsqueeze(1)
        bias = at_source * (pointer == NONE) * -float(self.config.none_penalty)
        if self.guide is not None and at_source.any():
            bias += at_source * self.guide.source_prior(texts, current[:, TARGET_START])
        is_over = counts >= (word_counts + 1).clamp(max=MAX_TUPLES)
        if self.guide is not None and self.walks:
            last = take(tuples, counts - 1).masked_fill((counts == 0).unsqueeze(1), PAD)
            is_return = at_source & (current[:, TARGET_START] == last[:, TARGET_START]).unsqueeze(1)
            valid &= ~is_return | (pointer > last[:, SOURCE_START, None]) | (pointer == NONE)
            if at_target.any():
                ways, returning = self._walk(self.guide, last, texts, pointer)
                valid, bias = valid & (ways | ~at_target), bias + at_target * returning
        else:
            is_over |= _last_two_repeat(tuples, counts).all(dim=1)
        valid &= ~(is_over.unsqueeze(1) & at_target)
        return valid | (pointer == EOS) & ~valid.any(dim=1, keepdim=True), bias

    def _on_guide(self, guide: Guide, current: Tensor, slot: Tensor, texts: Tensor, pointer: Tensor) -> Tensor:
        start = current.gather(1, torch.where(slot < SOURCE_START, TARGET_START, SOURCE_START))
        ends = guide.ends[texts]
        is_end, is_type = (slot == TARGET_END) | (slot == SOURCE_END), (slot == TARGET_TYPE) | (slot == SOURCE_TYPE)
        forced = torch.where(is_end, ends.gather(1, start), guide.types[texts].gather(1, start))
        free = (ends != PAD) | (pointer < self.layout.first_word)
        # Without a tagger, the decoder types a span best where it writes it: a premise may never stand as a target.
        is_forced = is_end | is_type if self.config.tagger else is_end
        return torch.where(is_forced, (pointer == forced) | (pointer == NONE), free)

    def _walk(self, guide: Guide, last: Tensor, texts: Tensor, pointer: Tensor) -> tuple[Tensor, Tensor]:
        """The ways on in text order, and their bias: the next span or the end, and the last target again.

        A target's sources come in order too, or the decoder would write most links twice. So it may be taken again
        only if it just gained a link and a later span is left, and the link prior's doubt of those spans counts.
        """
        target, source = last[:, TARGET_START, None], last[:, SOURCE_START, None]
        is_start = guide.places[texts] >= 0
        later = is_start & (pointer > target)
        onward = later & (later.cumsum(dim=1) == 1) | (pointer == EOS) & ~later.any(dim=1, keepdim=True)
        is_left = is_start & (pointer > source) & (pointer != target) & (source >= self.layout.first_word)
        again = (pointer == target) & is_left.any(dim=1, keepdim=True)
        odds = guide.source_prior(texts, target[:, 0]).masked_fill(~is_left, -torch.inf).logsumexp(dim=1, keepdim=True)
        return onward | again, torch.where(again, self.config.none_penalty + odds.clamp(max=0), 0.0)


def _last_two_repeat(tuples: Tensor, counts: Tensor) -> Tensor:
    """(rows, 2): whether each of a row's last two complete tuples had been written before."""
    places = counts.unsqueeze(1) + counts.new_tensor([-2, -1])
    same = (take(tuples, places).unsqueeze(2) == tuples.unsqueeze(1)).all(dim=-1)
    return (same & (torch.arange(tuples.shape[1], device=tuples.device) < places.unsqueeze(2))).any(dim=-1)
