"""Greedy search over pointers, with the results of `generate` in few calls of the decoder.

A call costs much the same for one step as for several, since it must read all the weights. So the search drafts
ahead, through forced steps and easy guesses, checks the draft in one call, and keeps it up to the first wrong guess.
"""

import torch
from torch import Tensor

from .gmam_constraints import ConstrainedPointerLogitsProcessor
from .gmam_decoder import LeanDecoder
from .gmam_tuples import EOS, NONE, RELATION, SOURCE_START, TARGET_START, TUPLE_LENGTH, Hypothesis

# Past these, the steps that a wrong guess wastes cost more than the calls that right ones save.
_MOST_TEXTS_TO_GUESS = 32
_MOST_STEPS_PAST_A_SOURCE = 42  # over all texts


def greedy_search(decoder: LeanDecoder, constraints: ConstrainedPointerLogitsProcessor) -> list[Hypothesis]:
    """The hypothesis for each text, without the start token."""
    device = constraints.word_counts.device
    texts = torch.arange(len(constraints.word_counts), device=device)
    finished: dict[int, Hypothesis] = {}
    pointers = torch.full((len(texts), 1), EOS, device=device)
    log_probs = torch.zeros(len(texts), 0, device=device)

    while len(texts):
        draft, valid, bias = _draft(constraints, pointers, texts)
        logits, choices = torch.zeros_like(bias), (valid.sum(dim=-1) > 1).any(dim=0).nonzero()[:, 0]
        if len(choices):
            logits[:, choices] = decoder.advance(draft[:, None, decoder.steps :], choices - valid.shape[1])
        chances, tokens = (logits + bias).masked_fill(~valid, -torch.inf).log_softmax(dim=-1).max(dim=-1)

        has_ended = (tokens == EOS).cumsum(dim=1) > 0
        is_right = (tokens[:, :-1] == draft[:, pointers.shape[1] :]) | has_ended[:, :-1]
        kept = 1 + int(is_right.all(dim=0).cumprod(dim=0).sum())
        pointers = torch.cat([pointers, tokens[:, :kept]], dim=1)
        log_probs = torch.cat([log_probs, chances[:, :kept]], dim=1)
        decoder.rewind(pointers.shape[1] - 1)

        if (ended := has_ended[:, kept - 1]).any():
            for row in ended.nonzero()[:, 0].tolist():
                written = pointers[row, 1:].tolist()
                length = written.index(EOS) + 1
                finished[int(texts[row])] = Hypothesis(written[:length], log_probs[row, :length].tolist())
            order = decoder.keep(~ended)
            texts, pointers, log_probs = texts[order], pointers[order], log_probs[order]
    return [finished[text] for text in sorted(finished)]


def _draft(
    constraints: ConstrainedPointerLogitsProcessor, pointers: Tensor, texts: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """`pointers`, continued up to a choice too hard to guess, and the mask and bias of each step to that choice."""
    first_word = constraints.layout.first_word
    # Guess `none`, the commonest label so far, and the next target rather than the last one again.
    usual = torch.bincount(pointers[:, 1:].flatten(), minlength=constraints.width).float()
    usual[first_word:], usual[NONE] = 0, usual[NONE] + 1
    candidates = torch.arange(constraints.width, device=pointers.device)
    masks, biases = [], []
    while True:
        valid, bias = constraints.constrain(pointers[:, 1:], texts)
        masks.append(valid)
        biases.append(bias)
        is_repeat = candidates == pointers[:, -TUPLE_LENGTH:][:, :1]
        guess = (usual - is_repeat / 2).masked_fill(~valid, -torch.inf).argmax(dim=1, keepdim=True)
        pointers = torch.cat([pointers, guess], dim=1)
        is_over = (pointers[:, 1:] == EOS).any(dim=1).all()
        if is_over or not _is_easy(valid, (pointers.shape[1] - 2) % TUPLE_LENGTH, len(masks), constraints.walks):
            return pointers[:, :-1], torch.stack(masks, dim=1), torch.stack(biases, dim=1)


def _is_easy(valid: Tensor, slot: int, drafted: int, walks: bool) -> bool:
    if valid.sum(dim=1).max() == 1:
        return True
    if slot == SOURCE_START:
        return walks and len(valid) * (drafted + TUPLE_LENGTH) <= _MOST_STEPS_PAST_A_SOURCE
    return len(valid) <= _MOST_TEXTS_TO_GUESS and (slot == RELATION or (walks and slot == TARGET_START))
