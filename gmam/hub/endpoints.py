"""The files that let Hugging Face's Inference Endpoints serve an exported model."""

import shutil
from pathlib import Path

from gmam.hub.cards import LEAST_TRANSFORMERS


def write_handler(folder: Path) -> None:
    shutil.copyfile(Path(__file__).with_name("handler.py"), folder / "handler.py")
    (folder / "requirements.txt").write_text(f"transformers>={LEAST_TRANSFORMERS},<6\n", encoding="utf-8")
