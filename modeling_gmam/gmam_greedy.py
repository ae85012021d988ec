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
        is_open = [found[text].pointers[-1] != EOS for text in written]
        if not all(is_open):
            texts = texts[decoder.keep(torch.tensor(is_open, device=texts.device))]
    return found


def _check(
    decoder: LeanDecoder,
    constraints: ConstrainedPointerLogitsProcessor,
    texts: Tensor,
    written: list[list[int]],
    drafts: list[list[int]],
) -> list[Hypothesis]:
    """For each text, the best pointer after what is written, and after each step of its draft."""
    pairs = list(zip(written, drafts, strict=True))
    inputs = _pad([[known[-1] if known else EOS, *draft] for known, draft in pairs], -1, texts)
    rows, steps = (inputs >= 0).nonzero(as_tuple=True)
    prefixes = _pad([known + draft for known, draft in pairs], PAD, texts)[rows]
    lengths = texts.new_tensor([len(known) for known in written])[rows] + steps
    prefixes[torch.arange(prefixes.shape[1], device=texts.device) >= lengths.unsqueeze(1)] = PAD
    valid, logits = constraints.constrain(prefixes, texts[rows])

    is_choice = valid.sum(dim=1) > 1
    wanted = torch.zeros_like(inputs, dtype=torch.bool).index_put((rows, steps), is_choice)
    logits[is_choice] += decoder.advance(inputs.unsqueeze(1), wanted.unsqueeze(1))
    chances, pointers = logits.masked_fill(~valid, -torch.inf).log_softmax(dim=-1).max(dim=-1)
    counts = [1 + len(draft) for draft in drafts]
    columns = zip(pointers.split(counts), chances.split(counts), strict=True)
    return [Hypothesis(best.tolist(), log_probs.tolist()) for best, log_probs in columns]


def _pad(rows: list[list[int]], value: int, like: Tensor) -> Tensor:
    return nn.utils.rnn.pad_sequence([like.new_tensor(row) for row in rows], batch_first=True, padding_value=value)
