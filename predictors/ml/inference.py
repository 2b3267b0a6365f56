"""Two faster ways to score with a BERT. Importing this imports torch.

On a CPU every multiplication counts, so the windows lie end to end with no padding, and the last
layer works only on pieces that are read. On a CUDA card, launching a small batch's kernels takes
longer than running them, so the launches for each shape are recorded once as a graph and replayed.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from predictors.ml.windows import Window

# A larger batch keeps the card busy anyway.
_MOST_PIECES = 4096
# Widths are rounded up to this, so that few shapes occur.
_WIDTH_STEP = 32


def unpadded_logits(network: Any, windows: Sequence[Window]) -> Tensor:
    body = network.base_model
    hidden = torch.cat([body.embeddings(torch.tensor(each.pieces)[None])[0] for each in windows])
    lengths = [len(window.pieces) for window in windows]
    *lower, top = body.encoder.layer
    for layer in lower:
        hidden = _layer(layer, hidden, lengths, hidden, lengths)
    starts = np.cumsum([0, *lengths[:-1]])
    read = [start + window.positions for start, window in zip(starts, windows, strict=True)]
    hidden = _layer(
        top, hidden[np.concatenate(read)], [len(each) for each in read], hidden, lengths
    )
    logits: Tensor = network.classifier(hidden)[:, 0]
    return logits


def _layer(
    layer: Any, wanted: Tensor, counts: list[int], context: Tensor, lengths: list[int]
) -> Tensor:
    """The layer's output for the `wanted` rows. Each window has so many of those, and of all."""
    attention = layer.attention.self

    def heads(rows: Tensor, sizes: list[int]) -> list[Tensor]:
        by_head = rows.view(1, len(rows), attention.num_attention_heads, -1).transpose(1, 2)
        return list(torch.split(by_head, sizes, dim=2))

    queries = heads(attention.query(wanted), counts)
    keys, values = heads(attention.key(context), lengths), heads(attention.value(context), lengths)
    mixed = map(scaled_dot_product_attention, queries, keys, values)
    joined = torch.cat([each[0].transpose(0, 1).flatten(1) for each in mixed])
    output: Tensor = layer.feed_forward_chunk(layer.attention.output(joined, wanted))
    return output


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: Tensor
    logits: Tensor


class Replays:
    """A graph reads the weights in place: they may change, but must not be replaced."""

    def __init__(self, network: Any, window: int) -> None:
        self._network, self._window = network, window
        self._recordings: dict[tuple[int, int], _Recording] = {}
        self._pool: Any = None

    def __call__(self, input_ids: np.ndarray, attention_mask: np.ndarray) -> Tensor:
        """The network's logits, perhaps with more padding. The next call overwrites them."""
        rows, columns = input_ids.shape
        width = min(columns + -columns % _WIDTH_STEP, self._window)
        padded = np.zeros((2, rows, width), np.int64)
        padded[:, :, :columns] = input_ids, attention_mask
        inputs = torch.from_numpy(padded)
        if rows * width > _MOST_PIECES:
            return self._run(inputs.to(self._network.device))
        if (rows, width) not in self._recordings:
            self._recordings[rows, width] = self._record(inputs.to(self._network.device))
        recording = self._recordings[rows, width]
        recording.inputs.copy_(inputs)
        recording.graph.replay()
        return recording.logits

    def _record(self, inputs: Tensor) -> _Recording:
        self._run(inputs)  # Libraries set themselves up on first use, which cannot be recorded.
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=self._pool):
            logits = self._run(inputs)
        self._pool = graph.pool()
        return _Recording(graph, inputs, logits)

    def _run(self, inputs: Tensor) -> Tensor:
        logits: Tensor = self._network(input_ids=inputs[0], attention_mask=inputs[1]).logits
        return logits
