"""Greedy search over pointers, with the results of `generate` in few calls of the decoder.

A call costs much the same for one step as for several, since it must read all the weights. So the search checks a
draft of each text in one call, and keeps it up to that text's first wrong guess.
"""

from collections import Counter

import torch
from torch import Tensor, nn

from .gmam_constraints import ConstrainedPointerLogitsProcessor
from .gmam_decoder import StepDecoder
from .gmam_tuples import EOS, NONE, PAD, RELATION, SOURCE_START, TARGET_START, TUPLE_LENGTH, Hypothesis


def greedy_search(decoder: StepDecoder, constraints: ConstrainedPointerLogitsProcessor) -> list[Hypothesis]:
    """The hypothesis for each text, without the start token."""
    texts = torch.arange(len(constraints.word_counts), device=constraints.word_counts.device)
    found = [Hypothesis([], []) for _ in texts]
    spans = [_read_guide(constraints, text) for text in range(len(texts))]

    while len(texts):
        written = {text: found[text].pointers for text in texts.tolist()}
        relations = Counter(label for best in found for label in best.pointers[RELATION::TUPLE_LENGTH] if label != NONE)
        usual = max(relations, key=relations.__getitem__, default=constraints.layout.first_relation)
        drafts = [_draft(pointers, spans[text], usual, constraints.walks) for text, pointers in written.items()]
        checked = _check(decoder, constraints, texts, list(written.values()), drafts)
        for text, draft, (pointers, log_probs) in zip(written, drafts, checked, strict=True):
            stops = (step for step, guess in enumerate(draft) if pointers[step] != guess)
            kept = 1 + next(stops, len(draft))
            found[text].pointers.extend(pointers[:kept])
            found[text].log_probs.extend(log_probs[:kept])
        decoder.rewind(texts.new_tensor([len(found[text].pointers) for text in written]))
        rows = texts.new_tensor([row for row, text in enumerate(written) if found[text].pointers[-1] != EOS])
        if len(rows) < len(texts):
            decoder.keep(rows)
            texts = texts[rows]
    return found


def _read_guide(constraints: ConstrainedPointerLogitsProcessor, text: int) -> dict[int, list[int]]:
    """Each span's start, end and type, by its start."""
    if (guide := constraints.guide) is None:
        return {}
    starts = (guide.places[text] >= 0).nonzero()[:, 0]
    spans = torch.stack([starts, guide.ends[text, starts], guide.types[text, starts]], dim=1)
    return {span[0]: span for span in spans.tolist()}


def _draft(written: list[int], spans: dict[int, list[int]], relation: int, walks: bool) -> list[int]:
    """A guess at the pointers up to the next source, which is too hard to guess."""
    slot = len(written) % TUPLE_LENGTH
    current = written[len(written) - slot :]
    if TARGET_START < slot <= SOURCE_START:
        return spans.get(current[TARGET_START], [])[slot:]
    draft = []
    if slot and current[SOURCE_START] == NONE:
        draft = [NONE] * (TUPLE_LENGTH - slot)
    elif slot and spans:
        draft = [*spans[current[SOURCE_START]], relation][slot - SOURCE_START :]
    reached = max(written[TARGET_START::TUPLE_LENGTH], default=NONE)
    return draft + next((span for start, span in spans.items() if walks and start > reached), [])


def _check(
    decoder: StepDecoder,
    constraints: ConstrainedPointerLogitsProcessor,
    texts: Tensor,
    written: list[list[int]],
    drafts: list[list[int]],
) -> list[Hypothesis]:
    """For each text, the best pointer after what is written, and after each step of its draft."""
    rows = [texts.new_tensor([EOS, *known, *draft]) for known, draft in zip(written, drafts, strict=True)]
    sequences = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
    steps = torch.arange(sequences.shape[1], device=texts.device)
    is_checked = (sequences >= 0) & (steps >= texts.new_tensor([[len(known)] for known in written]))
    owners, lengths = is_checked.nonzero(as_tuple=True)
    prefixes = sequences[owners, 1:].masked_fill(steps[1:] > lengths.unsqueeze(1), PAD)
    valid, logits = constraints.constrain(prefixes, texts[owners])

    is_choice = valid.sum(dim=1) > 1
    if is_choice.any():
        logits[is_choice] += _feed(decoder, sequences, is_checked.masked_scatter(is_checked, is_choice))
    chances, pointers = logits.masked_fill(~valid, -torch.inf).log_softmax(dim=-1).max(dim=-1)
    counts = [1 + len(draft) for draft in drafts]
    columns = zip(pointers.split(counts), chances.split(counts), strict=True)
    return [Hypothesis(best.tolist(), log_probs.tolist()) for best, log_probs in columns]


def _feed(decoder: StepDecoder, sequences: Tensor, wanted: Tensor) -> Tensor:
    """The logits after the `wanted` steps. Steps past a text's last wait for a later call, which may never come."""
    steps = torch.arange(sequences.shape[1], device=sequences.device)
    starts, stops = decoder.steps, (wanted * (steps + 1)).amax(dim=1, keepdim=True)
    columns = starts + steps[: int((stops - starts).max())]
    is_fed, columns = columns < stops, columns.clamp(max=len(steps) - 1)
    inputs = sequences.gather(1, columns).masked_fill(~is_fed, -1)
    return decoder.advance(inputs.unsqueeze(1), (wanted.gather(1, columns) & is_fed).unsqueeze(1))
