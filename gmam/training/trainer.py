"""The Trainer for both models: named losses, batches by length, and evaluation by decoding."""

import tempfile
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

import datasets
import torch
from accelerate.utils import gather_object
from peft import PeftModel
from torch.utils.data import DataLoader
from transformers import Trainer, TrainerCallback, TrainerState, TrainingArguments
from transformers.trainer import TRAINING_ARGS_NAME
from transformers.trainer_utils import HubStrategy

from datasets_scripts.arrow import from_dataset
from gmam import __version__
from gmam.hub.export import export
from gmam.hub.folders import save_settings
from gmam.hub.records import write_record
from gmam.training.batches import EpochBatches
from gmam.training.checkpoints import delete_checkpoint, finished_checkpoints
from gmam.training.recipe import refuse_unknown
from gmam.training.tuning import best_threshold, finish_on_dev, predict_all_links, score_at
from modeling_gmam.base_model import share_weights
from processing.documents import Document
from processing.pipeline import ArgumentMiningPipeline


class ArgumentMiningTrainer(Trainer):
    """Trains on documents, or on a `datasets.Dataset` of them. `processing_class` is the processor.

    Args:
        batch_tokens: Subwords in a batch of like lengths. None takes `per_device_train_batch_size` shuffled texts.
        trimmings: The share of texts to dress each epoch in greetings, letterheads and list marks.
        slips: The share of texts to retype each epoch without stops, in one case, or after a "Hi".
        keep_best: Checkpoints to keep beside the latest, unless `save_total_limit` is set.
        tune_threshold: Score each evaluation at its best link threshold, and not at the model's own.
    """

    loss_is_scaled_for_ga = True
    processing_class: Any
    train_dataset: Any
    eval_dataset: Any
    parser: Any  # the model, outside any adapter's wrapper

    def __init__(
        self,
        model: Any,
        args: TrainingArguments,
        *,
        train_dataset: Iterable[Document] | None = None,
        eval_dataset: Iterable[Document] | None = None,
        batch_tokens: int | None = 700,
        trimmings: float = 0.0,
        slips: float = 0.0,
        keep_best: int = 1,
        tune_threshold: bool = True,
        **kwargs: Any,
    ) -> None:
        if eval_dataset is not None and args.metric_for_best_model in (None, "loss", "eval_loss"):
            args.metric_for_best_model, args.greater_is_better = "mean_f1", True
        batches = None
        if train_dataset is not None:
            batches = EpochBatches(
                _as_documents(train_dataset),
                kwargs["processing_class"],
                batch_tokens=batch_tokens,
                batch_size=args.per_device_train_batch_size,
                processes=args.world_size,
                trimmings=trimmings,
                slips=slips,
                seed=args.seed if args.data_seed is None else args.data_seed,
            )
        dev: Any = None if eval_dataset is None else _as_documents(eval_dataset)
        args._n_gpu = min(args.n_gpu, 1)  # several GPUs take a process each; DataParallel can't split these losses
        args.hub_strategy = HubStrategy.END  # a checkpoint may be a bare adapter, and it holds pickles
        super().__init__(model, args, train_dataset=batches, eval_dataset=dev, **kwargs)
        self.keep_best, self.tune_threshold = keep_best, tune_threshold
        self.parser = model.get_base_model() if isinstance(model, PeftModel) else model
        if eval_dataset is not None:
            parts = ("component", "relation") if self.parser.config.finds_spans else ("link", "type")
            metrics = [f"{part}_f1" for part in ("mean", *parts)]
            refuse_unknown([str(args.metric_for_best_model).removeprefix("eval_")], metrics, "metric_for_best_model")
        self.other_runs_steps: set[int] = set()
        self._loss_sums: Counter[str] = Counter()
        self._loss_counts: Counter[str] = Counter()
        self.add_callback(_Upkeep(self))

    def train(self, resume_from_checkpoint: str | bool | None = None, *args: Any, **kwargs: Any) -> Any:
        """A fresh run neither ranks nor prunes the checkpoints that it finds in `output_dir`."""
        found = {} if resume_from_checkpoint else finished_checkpoints(Path(str(self.args.output_dir)))
        self.other_runs_steps = set(found)
        return super().train(resume_from_checkpoint, *args, **kwargs)

    def get_train_dataloader(self) -> DataLoader[Any]:
        # Its own generator keeps the loader from drawing on the random state that a resume restores.
        loader: Any = DataLoader(self.train_dataset, collate_fn=itemgetter(0), generator=torch.Generator())
        return self.accelerator.prepare(loader)

    def get_batch_samples(self, epoch_iterator: Iterator[Any], num_batches: int, device: Any) -> tuple[list[Any], Any]:
        """A step's batches, and their targets over all ranks, so that the step equals one large batch."""
        batches = [batch for _, batch in zip(range(num_batches), epoch_iterator, strict=False)]
        counts = [self.parser.count_targets(batch) for batch in batches]
        totals = {name: torch.stack([count[name] for count in counts]).sum().to(device) for name in counts[0]}
        return batches, self.accelerator.reduce(totals, "sum")

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        outputs = model(**inputs)
        for name, count in self.parser.count_targets(inputs).items():
            if name in outputs.loss_sums:
                self._loss_sums[name] += outputs.loss_sums[name].detach()
                self._loss_counts[name] += count
        loss = outputs.loss
        if num_items_in_batch is not None:  # the ranks' gradients are averaged, so scale up to their sum
            loss = self.parser.weigh_losses(outputs.loss_sums, num_items_in_batch) * self.args.world_size
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for name, total in self._loss_sums.items():
                logs[f"{name}_loss"] = float(total / max(self._loss_counts[name], 1))
            self._loss_sums.clear()
            self._loss_counts.clear()
        super().log(logs, start_time)

    def evaluate(
        self, eval_dataset: Any = None, ignore_keys: list[str] | None = None, metric_key_prefix: str = "eval"
    ) -> dict[str, float]:
        """Decode the documents, and score their graphs."""
        scores = self._score(self.eval_dataset if eval_dataset is None else eval_dataset)
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in scores.items() if name.endswith("f1")}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def best_checkpoints(self) -> list[Path]:
        """The saved checkpoints, best first by the dev metric, then latest first."""
        key = "eval_" + (self.args.metric_for_best_model or "").removeprefix("eval_")
        sign = 1 if self.args.greater_is_better else -1
        scores = {entry["step"]: sign * entry[key] for entry in self.state.log_history if key in entry}
        saved = finished_checkpoints(Path(str(self.args.output_dir)))
        own = saved.keys() - self.other_runs_steps
        return [saved[step] for step in sorted(own, key=lambda s: (scores.get(s, -torch.inf), s), reverse=True)]

    def save_model(self, output_dir: str | None = None, *args: Any, **kwargs: Any) -> None:
        super().save_model(output_dir, *args, **kwargs)
        if self.args.should_save:
            self._complete(Path(str(output_dir or self.args.output_dir)))

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        """A new repository is private unless `private`, or else `hub_private_repo`, is False."""
        super().init_hf_repo(token, (self.args.hub_private_repo if private is None else private) is not False)

    def push_to_hub(  # type: ignore[override]
        self,
        commit_message: str | None = None,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        """Publish the model as it stands, as `hub_model_id`: merged, and tuned on dev as a run's is."""
        record = self.describe_run()
        if self.eval_dataset:
            with self.accelerator.autocast():
                record["scores"] = finish_on_dev(self._pipeline(), self.eval_dataset, tuning=self.tune_threshold)
        if not self.args.should_save:
            return None
        with tempfile.TemporaryDirectory() as scratch:
            for part in (self.model, self.processing_class):
                part.save_pretrained(scratch)  # type: ignore[union-attr, operator]
            self._complete(Path(scratch))
            write_record(Path(scratch), record)
            repository = self.args.hub_model_id or Path(str(self.args.output_dir)).resolve().name
            return export(
                scratch,
                push_to_hub=repository,
                private=self.args.hub_private_repo if private is None else private,
                token=token or self.args.hub_token,
                revision=revision or self.args.hub_revision,
                commit_message=commit_message,
            )

    def describe_run(self, data_name: str = "custom data") -> dict[str, Any]:
        """The record that a model's card is made from."""
        return {
            "gmam_version": __version__,
            "data": {
                "name": data_name,
                "train_documents": len(getattr(self.train_dataset, "documents", ())),
                "dev_documents": len(self.eval_dataset or ()),
            },
            "epochs": round(self.state.epoch or 0, 2),
            "steps": self.state.global_step,
            "scores": {},
        }

    def _pipeline(self) -> ArgumentMiningPipeline:
        return ArgumentMiningPipeline(
            model=self.parser.eval(), processor=self.processing_class, device=self.parser.device
        )

    def _score(self, data: Any) -> dict[str, float]:
        documents, config = _as_documents(data), self.parser.config
        given = not config.finds_spans
        with self.accelerator.autocast():
            share = documents[self.args.process_index :: self.args.world_size]
            predicted = gather_object(predict_all_links(self._pipeline(), share, given_spans=given))
        own = config.given_spans_threshold if given else config.link_threshold
        if self.tune_threshold:
            return best_threshold(documents, predicted, given_spans=given, default=own)[1]
        return score_at(documents, predicted, own, given_spans=given)

    def _complete(self, folder: Path) -> None:
        """Take the Trainer's pickle out of a saved model, and give an adapter its settings."""
        (folder / TRAINING_ARGS_NAME).unlink(missing_ok=True)
        if self.parser is not self.model:
            save_settings(self.parser, folder)
            share_weights(folder)


class _Upkeep(TrainerCallback):
    def __init__(self, trainer: ArgumentMiningTrainer) -> None:
        self.trainer = weakref.proxy(trainer)  # a cycle would keep the optimiser in memory after the run

    def on_epoch_begin(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.trainer.train_dataset.start_epoch(int(state.epoch or 0))

    def on_save(self, args: Any, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.trainer.other_runs_steps.discard(state.global_step)
        if args.should_save and args.save_total_limit is None:
            needed = {f"checkpoint-{step}" for step in (state.global_step, state.best_global_step)}
            for path in self.trainer.best_checkpoints()[self.trainer.keep_best :]:
                if path.name not in needed:
                    delete_checkpoint(path)


def _as_documents(data: Iterable[Document]) -> list[Document]:
    documents = from_dataset(data) if isinstance(data, datasets.Dataset) else data
    return [{"id": str(index), **document} for index, document in enumerate(documents)]
