"""Greedy answers from an instruction-tuned model in this process. Importing this imports torch."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from predictors.errors import EncoderUnavailable, InputError
from predictors.llm.client import Chat
from predictors.ml import hub

# Most CPUs are much faster in float32, but a larger model would then not fit in memory.
_MOST_FLOAT32_WEIGHTS = 2e9


def answer(name: str, answer_tokens: int, chats: Sequence[Chat]) -> list[str]:
    try:
        return _generate(name, answer_tokens, chats)
    except torch.OutOfMemoryError as error:
        if len(chats) == 1:
            raise EncoderUnavailable(
                f"{name} does not fit in memory. Name a smaller model, or use an endpoint."
            ) from error
    halves = chats[: len(chats) // 2], chats[len(chats) // 2 :]
    return [text for half in halves for text in answer(name, answer_tokens, half)]


@lru_cache(maxsize=1)
def load(name: str) -> tuple[Any, Any]:
    """Load the tokenizer and the network, spread over the GPUs if there are any."""
    on_gpu = torch.cuda.is_available()
    remedy = "name an instruct model with --encoder, or use an endpoint"
    with hub.explaining(f"Cannot load the model {name}", remedy):
        folder = hub.locate(name)
        tokenizer = AutoTokenizer.from_pretrained(
            folder, padding_side="left", trust_remote_code=False
        )
        if not tokenizer.chat_template:
            raise ValueError("it has no chat template, so it is not instruction-tuned")
        network: Any = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype="auto",
            device_map="auto" if on_gpu else None,
            use_safetensors=True,
            trust_remote_code=False,
            use_kernels=False,  # or a GPU fetches code from the hub, and fails offline
        )
    if not on_gpu and network.num_parameters() < _MOST_FLOAT32_WEIGHTS:
        network = network.float()
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return tokenizer, network.eval()


def _generate(name: str, answer_tokens: int, chats: Sequence[Chat]) -> list[str]:
    tokenizer, network = load(name)
    inputs = tokenizer.apply_chat_template(
        list(chats),
        add_generation_prompt=True,
        enable_thinking=False,
        padding=True,
        return_dict=True,
        return_tensors="pt",
    ).to(network.device)
    length = inputs["input_ids"].shape[1]
    limit = getattr(network.config.get_text_config(), "max_position_embeddings", None)
    if limit and length + answer_tokens > limit:
        raise InputError(
            f"A prompt and its answer need {length + answer_tokens} word pieces, and {name} reads "
            f"{limit}. Train with lower shots, paragraph_tokens or answer_tokens."
        )
    with torch.inference_mode():
        output = network.generate(
            input_ids=inputs["input_ids"],
            attention_mask=inputs["attention_mask"],
            max_new_tokens=answer_tokens,
            pad_token_id=tokenizer.pad_token_id,
            do_sample=False,
            # A model's own penalty would discourage it from copying the paragraph's words.
            repetition_penalty=1.0,
        )
    return list(tokenizer.batch_decode(output[:, length:], skip_special_tokens=True))
