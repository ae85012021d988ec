"""Takes one plain gradient step on four texts, cut into as many batches as asked, for each kind of model."""

import sys
from pathlib import Path

from safetensors.torch import save_model
from transformers import TrainingArguments

from gmam.training.trainer import ArgumentMiningTrainer
from tests import tiny


def one_step(kind, folder, *, processes, accumulation):
    documents = [
        *tiny.corpus()[:2],
        tiny.annotate("Nothing at all here, so far."),
        tiny.annotate(("No.", "claim")),
    ]
    arguments = TrainingArguments(
        folder,
        use_cpu=True,
        max_steps=1,
        optim="sgd",
        learning_rate=1.0,
        max_grad_norm=0,
        per_device_train_batch_size=4 // (processes * accumulation),
        gradient_accumulation_steps=accumulation,
        save_strategy="no",
        disable_tqdm=True,
        ddp_find_unused_parameters=False,
    )
    assert arguments.world_size == processes
    model = tiny.model(kind)
    model.train = lambda mode=True: model  # no dropout
    ArgumentMiningTrainer(
        model, arguments, train_dataset=documents, processing_class=tiny.processor(), batch_tokens=None
    ).train()
    if arguments.should_save:
        save_model(model, Path(folder) / f"{kind}-{processes}-{accumulation}.safetensors")


if __name__ == "__main__":
    for kind in tiny.KINDS:
        one_step(kind, sys.argv[1], processes=2, accumulation=1)
