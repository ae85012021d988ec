"""Greedy search over pointers, with the results of `generate` in few calls of the decoder.

A call costs much the same for one step as for several, since it must read all the weights. So the search checks a
draft of each text in one call, and keeps it up to that text's first wrong guess.
"""

import torch
from torch import Tensor, nn

from .gmam_constraints import ConstrainedPointerLogitsProcessor
from .gmam_decoder import LeanDecoder
from .gmam_drafts import Drafter
from .gmam_tuples import EOS, PAD, Hypothesis


def greedy_search(decoder: LeanDecoder, constraints: ConstrainedPointerLogitsProcessor) -> list[Hypothesis]:
    """The hypothesis for each text, without the start token."""
    texts = torch.arange(len(constraints.word_counts), device=constraints.word_counts.device)
    found = [Hypothesis([], []) for _ in texts]
    drafter = Drafter(constraints)

    while len(texts):
        written = {text: found[text].pointers for text in texts.tolist()}
        drafts = drafter.draft(written)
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


def _check(
    decoder: LeanDecoder,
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


def _feed(decoder: LeanDecoder, sequences: Tensor, wanted: Tensor) -> Tensor:
    """The logits after the `wanted` steps. Steps past a text's last wait for a later call, which may never come."""
    steps = torch.arange(sequences.shape[1], device=sequences.device)
    starts, stops = decoder.steps, (wanted * (steps + 1)).amax(dim=1, keepdim=True)
    columns = starts + steps[: int((stops - starts).max())]
    is_fed, columns = columns < stops, columns.clamp(max=len(steps) - 1)
    inputs = sequences.gather(1, columns).masked_fill(~is_fed, -1)
    return decoder.advance(inputs.unsqueeze(1), (wanted.gather(1, columns) & is_fed).unsqueeze(1))
