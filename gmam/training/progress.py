"""A training run's progress, on standard error: a bar with the time left, and a line for each log."""

import sys
from typing import Any

from tqdm.auto import tqdm
from transformers import TrainerCallback, TrainerState, TrainingArguments

_SECONDS_BETWEEN_UPDATES_IN_A_FILE = 60


class Progress(TrainerCallback):
    bar: Any = None

    def on_train_begin(self, args: TrainingArguments, state: TrainerState, control: Any, **kwargs: Any) -> None:
        interval = 0.5 if sys.stderr.isatty() else _SECONDS_BETWEEN_UPDATES_IN_A_FILE
        self.bar = tqdm(
            desc="Training",
            total=state.max_steps,
            initial=state.global_step,
            unit="step",
            smoothing=0,
            mininterval=interval,
            maxinterval=interval,
            disable=not state.is_local_process_zero,
        )

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.bar.update()

    def on_log(self, args: TrainingArguments, state: TrainerState, control: Any, **kwargs: Any) -> None:
        shown = {name: value for name, value in kwargs["logs"].items() if name.endswith(("loss", "f1"))}
        if state.is_local_process_zero and "train_loss" not in shown:
            figures = ", ".join(f"{name.replace('eval_', 'dev ')} {value:.3g}" for name, value in shown.items())
            tqdm.write(f"epoch {state.epoch or 0:.3g}: {figures}", file=sys.stderr)

    def on_train_end(self, args: TrainingArguments, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.close()

    def close(self) -> None:
        """End the bar's line, so that an error gets one of its own."""
        if self.bar is not None:
            self.bar.close()
