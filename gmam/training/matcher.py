"""Trains the matcher that groups a report's requests: python -m gmam.training.matcher OUTPUT_DIR"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy, softplus
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup, set_seed

from datasets_scripts.corpora.statements import Debate, Statement, read_argkp, read_perspectrum, read_written
from gmam.analysis.defaults import MATCHER_BASE
from gmam.analysis.matcher import Matcher
from gmam.hardware import is_bfloat16_fast
from gmam.hub.starters import at_revision, find_base, pin_base

_DEV_SUBJECTS = re.compile(r"uniform|gun|affirmative action|austerity", re.IGNORECASE)  # ArgKP's, kept unseen
_SEED = 1
_BATCH_SIZE = 48
_RUN_SIZE = 16  # statements of like length that pass the encoder together, which spares padding
_SHARPNESS = 15.0
_SAME_POINT_COSINE = 0.55
_SIDE_WEIGHT = 3  # sides are learned more slowly than points

Batch = list[tuple[Debate, Statement]]


def train_matcher(matcher: Matcher, debates: Sequence[Debate], epochs: int = 4) -> None:
    matcher.train()
    rng = random.Random(_SEED)
    batches = [batch for _ in range(epochs) for batch in _epoch(debates, rng)]
    optimizer = torch.optim.AdamW([each for each in matcher.parameters() if each.requires_grad], lr=8e-4)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
    for batch in (bar := tqdm(batches, "Training", mininterval=30)):
        batch.sort(key=lambda item: len(item[1].text))
        texts = [statement.text for _, statement in batch]
        with torch.autocast("cpu", enabled=is_bfloat16_fast("cpu")):
            runs = [matcher(texts[start : start + _RUN_SIZE]) for start in range(0, len(texts), _RUN_SIZE)]
        points, sides = map(torch.cat, zip(*runs, strict=True))
        point_loss, side_loss = _losses(batch, points, sides)
        (point_loss + _SIDE_WEIGHT * side_loss).backward()
        torch.nn.utils.clip_grad_norm_(matcher.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        bar.set_postfix(point=point_loss.item(), side=side_loss.item(), refresh=False)
    matcher.eval()


def new_matcher(base_model: str = MATCHER_BASE) -> Matcher:
    set_seed(_SEED)
    name, revision = pin_base(base_model)
    folder = find_base(at_revision(name, revision))
    dropouts: dict[str, Any] = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    # A CPU's fused attention has a slow backward pass in bfloat16.
    encoder = AutoModel.from_pretrained(folder, attn_implementation="eager", **dropouts)
    layers = encoder.config.num_hidden_layers
    adapter = LoraConfig(
        r=16,
        lora_alpha=32,
        target_modules=["query", "value", "dense"],
        layers_to_transform=list(range(layers // 4, layers)),
        revision=revision,
    )
    encoder = get_peft_model(encoder, adapter)
    adapter.base_model_name_or_path = name
    return Matcher(encoder, AutoTokenizer.from_pretrained(folder))


def _epoch(debates: Sequence[Debate], rng: random.Random) -> list[Batch]:
    """A batch holds whole debates, or a piece of a large one, since its hard negatives are all on one subject."""
    pieces = []
    for debate in debates:
        items = [(debate, each) for each in rng.sample(debate.statements, len(debate.statements))]
        pieces += [items[start : start + 32] for start in range(0, len(items), 32)]
    rng.shuffle(pieces)
    batches: list[Batch] = [[]]
    for piece in pieces:
        if len(batches[-1]) + len(piece) // 2 > _BATCH_SIZE:
            batches.append([])
        batches[-1] += piece
    return batches


def _losses(batch: Batch, points: Tensor, sides: Tensor) -> tuple[Tensor, Tensor]:
    """A statement and its opposite share a point. Each kind of pair weighs the same for every statement."""
    same_debate = torch.tensor([[a is b for b, _ in batch] for a, _ in batch]).fill_diagonal_(False)
    same_point = same_debate & torch.tensor([[bool(a.points & b.points) for _, b in batch] for _, a in batch])
    same_side = torch.tensor([[a.side == b.side for _, b in batch] for _, a in batch])
    one_question = torch.tensor([[debate.has_one_question] for debate, _ in batch])
    is_listed = torch.tensor([bool(statement.points) for _, statement in batch])
    # Two unlisted statements may well agree.
    other_point = same_debate & ~same_point & (is_listed | is_listed[:, None])
    other_debate = (~same_debate).fill_diagonal_(False)

    logits = _SHARPNESS * (points @ points.T - _SAME_POINT_COSINE)
    rivals = logits.masked_fill(~(other_point | other_debate), -1e4).logsumexp(dim=1, keepdim=True)
    ranking = _mean_over(softplus(rivals - logits), same_point)
    # Ranking alone would leave each subject with a threshold of its own.
    level = _mean_over(softplus(-logits), same_point) + 2 * _mean_over(softplus(logits), other_point)

    agreement = 0.5 + 0.49 * sides @ sides.T  # never quite sure, as some sides are labelled wrongly
    errors = binary_cross_entropy(agreement, same_side.float(), reduction="none")
    comparable = same_point | same_debate & one_question
    side_loss = _mean_over(errors, comparable & same_side) + _mean_over(errors, comparable & ~same_side)
    return (ranking + level) / 2, side_loss


def _mean_over(losses: Tensor, pairs: Tensor) -> Tensor:
    return ((losses * pairs).sum(dim=1) / pairs.sum(dim=1).clamp(min=1)).mean()


def _thinned(debate: Debate) -> Debate:
    """Perspectrum's paraphrases are close to each other, so a third of one point teaches little."""
    by_point = defaultdict(list)
    for statement in debate.statements:
        by_point[statement.points].append(statement)
    return replace(debate, statements=[each for alike in by_point.values() for each in alike[:2]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    perspectrum = [_thinned(debate) for debate in read_perspectrum() if not _DEV_SUBJECTS.search(debate.name)]
    matcher = new_matcher()
    train_matcher(matcher, [*read_written("frames"), *read_written("sides"), *read_argkp("train"), *perspectrum])
    matcher.save(output)


if __name__ == "__main__":
    main()
