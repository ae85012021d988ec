"""The matcher's network: a sentence encoder that tells a statement's point apart from its side."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from peft import PeftConfig, PeftModel, get_peft_model_state_dict
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from gmam.hub.folders import ADAPTER_WEIGHTS
from gmam.hub.starters import at_revision, find_base

SIDE_WIDTH = 8
_MAX_TOKENS = 64
_HEAD_FILE = "side_head.safetensors"


class Matcher(nn.Module):
    def __init__(self, encoder: Any, tokenizer: Any) -> None:
        super().__init__()
        self.encoder, self.tokenizer = encoder, tokenizer
        width = encoder.config.hidden_size
        self.side_head = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, SIDE_WIDTH), nn.Tanh())

    @classmethod
    def load(cls, folder: Path, base: str | None = None) -> Self:
        """`base` is a copy of the encoder that the adapter names."""
        adapter = PeftConfig.from_pretrained(str(folder))
        found = find_base(base or at_revision(str(adapter.base_model_name_or_path), adapter.revision))
        encoder = PeftModel.from_pretrained(AutoModel.from_pretrained(found), folder).merge_and_unload()
        matcher = cls(encoder, AutoTokenizer.from_pretrained(found))
        matcher.side_head.load_state_dict(load_file(folder / _HEAD_FILE))
        return matcher.eval()

    def save(self, folder: Path) -> None:
        """In float16, for the package's size."""
        self.encoder.peft_config["default"].save_pretrained(folder)
        adapter = get_peft_model_state_dict(self.encoder, save_embedding_layers=False)
        for name, weights in [(ADAPTER_WEIGHTS, adapter), (_HEAD_FILE, self.side_head.state_dict())]:
            save_file({key: weight.half() for key, weight in weights.items()}, folder / name, {"format": "pt"})

    def forward(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        """Points, as unit vectors, and sides, whose product is 1 for sure agreement and -1 for sure opposition."""
        lowered = [text.lower() for text in texts]  # so that shouting changes nothing
        inputs = self.tokenizer(lowered, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
        inputs = inputs.to(self.encoder.device)
        mask = inputs["attention_mask"][..., None]
        mean = (self.encoder(**inputs).last_hidden_state.float() * mask).sum(1) / mask.sum(1)
        sides = self.side_head(mean.to(self.encoder.dtype))
        return nn.functional.normalize(mean, dim=-1), sides.float() / SIDE_WIDTH**0.5
