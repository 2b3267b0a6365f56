"""Read and write Hugging Face models, and find out what an architecture and a device allow.

Importing this imports torch.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from logging import ERROR
from pathlib import Path
from typing import Any

import torch
import transformers
from accelerate import PartialState
from accelerate.utils import parse_flag_from_env
from transformers import AutoModelForTokenClassification, AutoTokenizer
from transformers.models.auto import modeling_auto

from predictors.errors import EncoderUnavailable, InputError
from predictors.ml import hub
from predictors.ml.folders import MANIFEST


def read_backbone(name: str) -> tuple[Any, Any]:
    """Load the tokenizer, and the network with one output a piece."""
    with hub.explaining(f"Cannot load the encoder {name}"), _quietly():
        folder = hub.locate(name)
        network = AutoModelForTokenClassification.from_pretrained(
            folder,
            num_labels=1,
            ignore_mismatched_sizes=True,
            dtype=torch.float32,
            # Some publishers have only .bin weights. Our own folders never hold any.
            use_safetensors=True if (folder / MANIFEST).exists() else None,
            weights_only=True,
            disable_mmap=True,  # the folder may be deleted or replaced while the model runs
            trust_remote_code=False,
            use_kernels=False,  # or a GPU fetches code from the hub, and fails offline
        )
        tokenizer = AutoTokenizer.from_pretrained(
            folder, trust_remote_code=False, split_special_tokens=True
        )
    # Without its files, transformers makes a tokenizer that knows the special tokens alone.
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise EncoderUnavailable(
            f"The encoder {name} has no tokenizer that gives each piece's place in the text. "
            "Name one that comes with a tokenizer.json."
        )
    network.config.use_cache = False
    return tokenizer, network


def write_backbone(tokenizer: Any, network: Any, folder: Path) -> None:
    with _quietly():
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder, save_jinja_files=False)
    # safetensors writes files that only their owner can read, whatever the umask.
    for weights in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", weights)


def is_causal(network: Any) -> bool:
    """Tell whether a piece sees only those before it. BERT is listed as causal too, but is not."""
    config = network.config
    return getattr(config, "is_decoder", False) or (
        config.model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
        and config.model_type not in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    )


def is_bert(network: Any) -> bool:
    """Tell whether this is BERT, or an encoder with the very same layers."""
    return network.config.model_type in ("bert", "roberta", "xlm-roberta") and not is_causal(
        network
    )


def longest_window(tokenizer: Any, network: Any) -> int:
    limits = [tokenizer.model_max_length, 2**20]
    if (positions := getattr(network.config, "max_position_embeddings", 0)) > 0:
        # RoBERTa and Longformer number their positions from after the padding's.
        embeddings = getattr(network.base_model, "embeddings", None)
        padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
        limits.append(positions if padding is None else positions - padding - 1)
    return int(min(limits))


def layer_stack(network: Any) -> torch.nn.ModuleList:
    """Return the network's layers, or none where they share their weights, as in ALBERT."""
    depth = network.config.num_hidden_layers
    lists = (each for each in network.modules() if isinstance(each, torch.nn.ModuleList))
    return next((each for each in lists if len(each) == depth), torch.nn.ModuleList())


def keep_lowest(network: Any, depth: int) -> None:
    if depth > (most := network.config.num_hidden_layers):
        raise InputError(f"The setting depth must be at most {most} for this encoder.")
    del layer_stack(network)[depth:]
    network.config.num_hidden_layers = depth


def freeze(network: Any, embeddings: bool, layers: int) -> None:
    """Freeze the embeddings, or the lowest `layers` and all that lies beneath them."""
    network.requires_grad_(True)
    network.get_input_embeddings().requires_grad_(not embeddings)
    if not layers:
        return
    stack = layer_stack(network)
    if layers > len(stack):
        raise InputError(
            f"The setting frozen_layers must be at most {len(stack)} for this encoder, which has "
            "no more layers with weights of their own."
        )
    *_, last = stack[layers - 1].parameters()
    for weights in network.parameters():
        weights.requires_grad_(False)
        if weights is last:
            break


@contextmanager
def _quietly() -> Iterator[None]:
    """Without transformers' progress bars and its warning that the new head is untrained."""
    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(ERROR)
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def processes() -> Any:
    """Return this process's device, and its place among those of `accelerate launch`."""
    launched_without_gpu = "LOCAL_RANK" in os.environ and not torch.accelerator.is_available()
    return PartialState(cpu=launched_without_gpu or parse_flag_from_env("ACCELERATE_USE_CPU"))


def has_bf16(device: torch.device) -> bool:
    """Tell whether the hardware has bfloat16. Emulating it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def name_of_device() -> str:
    device = processes().device
    return torch.cuda.get_device_name(device) if device.type == "cuda" else device.type.upper()
