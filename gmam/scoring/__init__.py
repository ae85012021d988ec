"""Compare predicted argument graphs with gold ones. Only the `evaluate` module imports torch."""

from pathlib import Path
from typing import Any

from datasets_scripts.extras import require

METRIC_PATH = str(Path(__file__).with_name("argument_f1.py"))


def load_metric(**options: Any) -> Any:
    """The scorers as a module of the `evaluate` library. `options` go to `evaluate.load`."""
    return require("evaluate", "metric").load(METRIC_PATH, **options)
