"""The device that a network runs on."""

import os
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import parse_flag_from_env


def processes() -> Any:
    """This process's device, and its place among those that `accelerate launch` started."""
    launched_without_gpu = "LOCAL_RANK" in os.environ and not torch.accelerator.is_available()
    return PartialState(cpu=launched_without_gpu or parse_flag_from_env("ACCELERATE_USE_CPU"))


def has_bf16(device: torch.device) -> bool:
    """In hardware. torch emulates it elsewhere, more slowly than it runs float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def name_of_device() -> str:
    device = processes().device
    return torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()
