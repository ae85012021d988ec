"""What this machine is good at."""

import os

import torch

from processing.documents import InputError


def has_accelerator() -> bool:
    return torch.accelerator.is_available()


def check_device(device: str | int | None) -> None:
    if isinstance(device, str):
        try:
            torch.empty(0, device=device)
        except (RuntimeError, AssertionError) as error:  # torch asserts when it was built without CUDA
            raise InputError(f"This machine has no device {device!r}. Try cpu, cuda or mps.") from error


def is_bfloat16_fast(device_type: str) -> bool:
    """Without native instructions, bfloat16 is slower than float32."""
    if device_type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device_type == "cpu" and bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def use_every_core() -> None:
    """Undo the single thread that `accelerate launch` and torchrun give each process, sharing the cores out."""
    is_launched = "ACCELERATE_MIXED_PRECISION" in os.environ or "LOCAL_WORLD_SIZE" in os.environ
    if is_launched and os.environ.get("OMP_NUM_THREADS") == "1":
        cores = torch.cpu.get_capabilities()["num_physical_cores"]
        if hasattr(os, "sched_getaffinity"):
            cores = min(cores, len(os.sched_getaffinity(0)))
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))
