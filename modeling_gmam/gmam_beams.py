"""Beam search over pointers, with the results of `generate` and less work.

The decoder runs only at steps where some hypothesis has a choice, and then reads the forced steps in one call.
Finished texts leave the batch.
"""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from .gmam_constraints import ConstrainedPointerLogitsProcessor
from .gmam_decoder import StepDecoder
from .gmam_tuples import EOS, Hypothesis
from .layers import take


@dataclass
class _Finished:
    """A text's best finished hypothesis, and the scores of as many as it has beams."""

    beams: int
    best: Hypothesis = Hypothesis([], [])
    scores: list[float] = field(default_factory=list)

    def add(self, score: float, pointers: Tensor, log_probs: Tensor) -> None:
        if not self.scores or score > self.scores[0]:
            self.best = Hypothesis(pointers.tolist(), log_probs.tolist())
        self.scores = sorted([*self.scores, score], reverse=True)[: self.beams]

    def is_beyond(self, running_score: float) -> bool:
        return len(self.scores) == self.beams and running_score <= self.scores[-1]


def beam_search(
    decoder: StepDecoder, constraints: ConstrainedPointerLogitsProcessor, beams: int, length_penalty: float
) -> list[Hypothesis]:
    """The best hypothesis for each text, without the start token."""
    device = constraints.word_counts.device
    texts = torch.arange(len(constraints.word_counts), device=device)
    finished = [_Finished(beams) for _ in texts]
    pointers = torch.full((len(texts), 1, 1), EOS, device=device)  # (texts, hypotheses, steps)
    log_probs = torch.zeros(len(texts), 1, 0, device=device)
    totals = torch.zeros(len(texts), 1, device=device)
    fed = 0

    while len(texts):
        valid, bias = constraints.constrain(pointers.flatten(0, 1)[:, 1:], texts.repeat_interleave(totals.shape[1]))
        valid, bias = valid.view(*totals.shape, -1), bias.view(*totals.shape, -1)
        has_choice = bool(((valid.sum(dim=-1) > 1) & totals.isfinite()).any())
        logits = torch.zeros_like(bias)
        if has_choice:
            logits, fed = decoder.advance(pointers[..., fed:]).view_as(bias), pointers.shape[2]
        step = (logits + bias).masked_fill(~valid, -torch.inf).log_softmax(dim=-1)

        # Twice as many candidates as beams leave enough that haven't ended.
        candidates = (totals.unsqueeze(-1) + step).flatten(1)
        scores, choices = candidates.topk(min(2 * beams, candidates.shape[1]))
        parents, tokens = choices // valid.shape[-1], choices % valid.shape[-1]
        chances = step.flatten(1).gather(1, choices)
        pointers = torch.cat([take(pointers, parents), tokens.unsqueeze(-1)], dim=-1)
        log_probs = torch.cat([take(log_probs, parents), chances.unsqueeze(-1)], dim=-1)

        scale = log_probs.shape[-1] ** length_penalty
        for row, rank in ((tokens == EOS) & scores.isfinite())[:, :beams].nonzero().tolist():
            finished[texts[row]].add(float(scores[row, rank]) / scale, pointers[row, rank, 1:], log_probs[row, rank])
        totals, kept = scores.masked_fill(tokens == EOS, -torch.inf).topk(min(beams, scores.shape[1]))
        pointers, log_probs = take(pointers, kept), take(log_probs, kept)
        decoder.follow(take(parents, kept))

        leaders = zip(texts.tolist(), totals[:, 0].tolist(), strict=True)
        is_open = [total > -torch.inf and not finished[text].is_beyond(total / scale) for text, total in leaders]
        if not all(is_open):
            rows = torch.tensor(is_open, device=device).nonzero()[:, 0]
            decoder.keep(rows)
            texts, pointers, log_probs, totals = texts[rows], pointers[rows], log_probs[rows], totals[rows]
    return [text.best for text in finished]
