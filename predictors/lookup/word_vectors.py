"""What an encoder's lower layers make of each word alone. Importing this imports torch.

Fine-tuning leaves those layers frozen, so a vector holds nothing of any label.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import torch

from predictors.arrays import Floats
from predictors.encoders.backbones import layer_stack
from predictors.lookup.encoder import Encoder

_WORDS_AT_ONCE = 128


class _FarEnough(Exception):
    """Ends a forward pass early, which no architecture has an argument for."""


def lower_layers(encoder: Encoder) -> list[Any]:
    """The lowest third. There are none where all layers share their weights, as in ALBERT."""
    stack = list(layer_stack(encoder.network))
    return stack[: len(stack) // 3]


def word_vectors(encoder: Encoder, words: Sequence[str]) -> Floats:
    """A row a word: the mean over its pieces."""
    top = [encoder.network.get_input_embeddings(), *lower_layers(encoder)][-1]
    # Some tokenizers take a word with no space before it for the end of another.
    texts = [f" {word}" for word in words] or [""]
    pieces = encoder.tokenizer(texts, verbose=False)["input_ids"]
    pieces = [each[: encoder.window] or [0] for each in pieces]
    by_length: dict[int, list[int]] = defaultdict(list)
    for index, each in enumerate(pieces):
        by_length[len(each)].append(index)

    order, blocks = [], []
    for indices in by_length.values():
        for start in range(0, len(indices), _WORDS_AT_ONCE):
            some = indices[start : start + _WORDS_AT_ONCE]
            order += some
            blocks.append(_mean_output(encoder, top, np.array([pieces[index] for index in some])))
    vectors: Floats = np.vstack(blocks)[np.argsort(order)]
    return vectors[: len(words)]


@torch.inference_mode()
def _mean_output(encoder: Encoder, layer: Any, pieces: np.ndarray) -> Floats:
    outputs = []

    def keep(module: Any, inputs: Any, output: Any) -> None:
        outputs.append(output[0] if isinstance(output, tuple | list) else output)
        raise _FarEnough

    ids = encoder.tensor(pieces).long()
    with layer.register_forward_hook(keep), suppress(_FarEnough):
        encoder.network(input_ids=ids, attention_mask=torch.ones_like(ids))
    # A Longformer pads its input.
    means: Floats = outputs[0][:, : pieces.shape[1]].mean(dim=1).cpu().numpy()
    return means
