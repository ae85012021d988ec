"""Times the GMAM of pie-modules at BART-base's size. It needs transformers 4.36, so it runs in its own environment.

python benchmarks/speed.py --workload workload.json
OTHER_ENVIRONMENT/bin/python benchmarks/pie_modules_speed.py workload.json

No trained weights are used. Each text is decoded for as many steps as `cdcp-gmam` writes with four beams.
"""

import json
import sys
import time
from pathlib import Path

import torch
from pie_modules.models.base_models.bart_as_pointer_network import BartAsPointerNetwork, BartAsPointerNetworkConfig

BART_BASE = {"d_model": 768} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 6), ("attention_heads", 12), ("ffn_dim", 3072))
}


def main() -> None:
    workload = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    config = BartAsPointerNetworkConfig(
        **BART_BASE,
        target_token_ids=[0, 2, *range(100, 108)],
        decoder_position_id_mode="pattern",
        decoder_position_id_pattern=[0, 0, 1, 0, 0, 1, 1],
        eos_token_id=1,  # in its space of targets, as `decoder_start_token_id` is
        decoder_start_token_id=0,
        forced_eos_token_id=None,
    )
    model = BartAsPointerNetwork(config).eval()
    started = time.perf_counter()
    for input_ids, steps in workload:
        ids = torch.tensor([input_ids])
        model.generate(
            input_ids=ids, attention_mask=torch.ones_like(ids), num_beams=4, min_new_tokens=steps, max_new_tokens=steps
        )
    print(f"{len(workload) / (time.perf_counter() - started):.2f} comments a second")


if __name__ == "__main__":
    main()
