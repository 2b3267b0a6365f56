"""An encoder's hidden states for short texts, with each piece's place in its text."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from predictors.arrays import Floats, Integers
from predictors.encoders import backbones
from predictors.encoders.devices import processes
from predictors.errors import InputError

_LONGEST_TEXT = 512
_PIECES_ON_A_CPU, _PIECES_ON_A_GPU = 1024, 16384


class Pieces(NamedTuple):
    """`places` has each piece's first character and its end. A special piece has no width."""

    ids: Integers
    places: Integers

    def covering(self, start: int, end: int) -> Integers:
        return np.flatnonzero((self.places[:, 1] > start) & (self.places[:, 0] < end))


class Reader:
    """With a `depth`, only so many of the lowest layers are kept."""

    def __init__(self, name: str, depth: int = 0) -> None:
        self.tokenizer, network = backbones.read_backbone(name)
        if backbones.is_causal(network):
            raise InputError(f"{name} reads from left to right. Name an encoder such as BERT.")
        if depth:
            backbones.keep_lowest(network, depth)
        self.device = processes().device
        self.network = network.to(self.device).eval()
        self.depth: int = network.config.num_hidden_layers
        self.width: int = network.config.hidden_size
        self.longest = min(backbones.longest_window(self.tokenizer, network), _LONGEST_TEXT)

    def write(self, folder: Path) -> None:
        backbones.write_backbone(self.tokenizer, self.network, folder)

    def split(self, texts: Sequence[str]) -> list[Pieces]:
        """Whole, however long."""
        if not texts:
            return []
        found = self.tokenizer(list(texts), return_offsets_mapping=True, verbose=False)
        both = zip(found["input_ids"], found["offset_mapping"], strict=True)
        return [Pieces(np.array(ids), np.array(places)) for ids, places in both]

    def cropped(self, pieces: Pieces, centre: int = 0) -> Pieces:
        """As much as the encoder reads around a character, with the special piece at each end."""
        if len(pieces.ids) <= self.longest:
            return pieces
        room, last = self.longest - 2, len(pieces.ids) - 1
        middle = int(np.searchsorted(pieces.places[1:last, 0], centre))
        first = min(max(middle - room // 2, 1), last - room)
        kept = np.array([0, *range(first, first + room), last])
        return Pieces(pieces.ids[kept], pieces.places[kept])

    def padded(self, rows: Sequence[Any], filler: float = 0) -> torch.Tensor:
        tensors = [torch.as_tensor(row) for row in rows]
        joined = torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=filler)
        return joined.to(self.device)

    def layers(self, batch: Sequence[Integers], **more: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """The embeddings' output and then each layer's, for padded texts."""
        output = self.network.base_model(
            input_ids=self.padded(batch, self.tokenizer.pad_token_id or 0),
            attention_mask=self.padded([np.ones_like(ids) for ids in batch]),
            output_hidden_states=True,
            **more,
        )
        return tuple(output.hidden_states)

    def batches(self, lengths: Sequence[int]) -> Iterator[list[int]]:
        """Positions of texts of like length."""
        budget = _PIECES_ON_A_CPU if self.device.type == "cpu" else _PIECES_ON_A_GPU
        order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
        while order:
            size = max(budget // lengths[order[0]], 1)
            yield order[:size]
            del order[:size]

    def states(
        self, texts: Sequence[Pieces], depths: Sequence[int]
    ) -> Iterator[tuple[int, Floats]]:
        """In any order: a text's position, and its states by depth, piece and dimension."""
        for batch in self.batches([len(text.ids) for text in texts]):
            with torch.inference_mode():
                layers = self.layers([texts[index].ids for index in batch])
                chosen = torch.stack([layers[depth] for depth in depths], dim=1).cpu().numpy()
            for index, states in zip(batch, chosen, strict=True):
                yield index, states[:, : len(texts[index].ids)]

    @cached_property
    def directions(self) -> Floats:
        """The input embedding of each piece of the vocabulary, centred and of length 1."""
        table = self.network.get_input_embeddings().weight.detach()[: len(self.tokenizer)]
        rows: Floats = torch.nn.functional.normalize(table - table.mean(dim=0)).cpu().numpy()
        return rows


@lru_cache(maxsize=2)
def frozen_reader(name: str, depth: int = 0) -> Reader:
    """Shared by the models that never change its weights."""
    reader = Reader(name, depth)
    reader.network.requires_grad_(False)
    return reader
