"""A transformer, encoder or causal, with one output a token. Importing this imports torch.

Its lower layers also give a vector for each word alone. Where those are used, fine-tuning leaves
the layers frozen, so a vector holds nothing of any label.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from accelerate.utils.memory import clear_device_cache, should_reduce_batch_size

from predictors.arrays import Flags, Floats
from predictors.errors import InputError
from predictors.ml import backbones
from predictors.ml.backbones import layer_stack, processes
from predictors.ml.inference import Replays, unpadded_logits
from predictors.ml.training import Progress, counted
from predictors.ml.windows import Window, by_budget, cut_windows
from predictors.text import Document

Result = TypeVar("Result")

# Linux kills a process that is short of main memory, so on a CPU the limit starts low.
_PIECES_ON_A_CPU = 1024
_PIECES_ON_A_GPU = 65536
Markers = Sequence[Sequence[str]]
_WORDS_AT_ONCE = 128


@dataclass
class Capacity:
    """How many padded word pieces go through a network at once."""

    pieces: int

    @classmethod
    def of(cls, device: torch.device) -> "Capacity":
        return cls(_PIECES_ON_A_CPU if device.type == "cpu" else _PIECES_ON_A_GPU)

    def run(
        self, work: Callable[[list[list[Window]]], Result], windows: Sequence[Window]
    ) -> Result:
        """Give `work` the windows in parts. If memory runs out, start it again on smaller parts."""
        while True:
            parts = by_budget(windows, self.pieces)
            try:
                return work(parts)
            except RuntimeError as error:
                if not should_reduce_batch_size(error):
                    raise
            divisible = [len(part) * len(part[0].pieces) for part in parts if len(part) > 1]
            if not divisible:
                raise InputError(
                    "Out of memory, even with one window at a time. Use a smaller encoder or a "
                    "device with more memory, or train with a shorter window or frozen_layers."
                )
            self.pieces = max(divisible) // 2
            # Only here, past the handler, has the traceback let go of the tensors.
            clear_device_cache(garbage_collection=True)


class Encoder:
    """`window` is in word pieces. 0 stands for as many as the network allows."""

    def __init__(self, name: str, tokenizer: Any, network: Any, window: int) -> None:
        self.name, self.tokenizer, self.network = name, tokenizer, network.eval()
        longest = backbones.longest_window(tokenizer, network)
        self.window = min(window or longest, longest)
        self.causal = backbones.is_causal(network)
        self._capacity = Capacity.of(network.device)
        self._replays = Replays(network, self.window)
        self._attends_locally = (
            "global_attention_mask" in inspect.signature(network.forward).parameters
        )

    @classmethod
    def load(cls, name: str, window: int = 128, seed: int = 0) -> "Encoder":
        """Load from the Hugging Face hub or a folder, onto the GPU if there is one."""
        torch.manual_seed(seed)  # for the new head's weights
        tokenizer, network = backbones.read_backbone(name)
        return cls(name, tokenizer, network.to(processes().device), window)

    def write(self, folder: Path) -> None:
        backbones.write_backbone(self.tokenizer, self.network, folder)

    def start_from(self, logit: float) -> None:
        """Set the head's bias, so that training spends no steps on finding the base rate."""
        *_, head = (each for each in self.network.modules() if isinstance(each, torch.nn.Linear))
        if head.out_features == 1 and head.bias is not None:
            torch.nn.init.constant_(head.bias, logit)

    def add_markers(self, markers: Sequence[str], seed: int = 0) -> None:
        """Give a random embedding to each of these special tokens that has none yet."""
        new = [each for each in markers if each not in self.tokenizer.get_added_vocab()]
        self.tokenizer.add_tokens(new, special_tokens=True)
        if len(self.tokenizer) > len(self._embeddings()):
            self.network.resize_token_embeddings(len(self.tokenizer), mean_resizing=False)
            self._replays = Replays(self.network, self.window)
        table, random = self._embeddings(), np.random.default_rng(seed)
        spread = float(table[: self.tokenizer.vocab_size].std())
        rows = random.normal(0, spread, (len(new), table.shape[1])).astype(np.float32)
        table[self.tokenizer.convert_tokens_to_ids(new)] = self.tensor(rows)

    def blend_marker(self, marker: str, others: Sequence[str]) -> None:
        """Make its embedding the mean of the others'."""
        table, number = self._embeddings(), self.tokenizer.convert_tokens_to_ids
        table[number(marker)] = table[number(list(others))].mean(dim=0)

    def windows(
        self, documents: Sequence[Document], markers: Markers | None = None
    ) -> list[Window]:
        return cut_windows(self.tokenizer, documents, self.window, self.causal, markers)

    def logits(
        self,
        documents: Sequence[Document],
        wanted: Flags | None = None,
        markers: Markers | None = None,
        progress: Progress = lambda message: None,
    ) -> Floats:
        """Score all tokens, laid end to end. Windows without a `wanted` token are left at 0."""
        logits = np.zeros(sum(len(document.tokens) for document in documents))
        windows = self.windows(documents, markers)
        if wanted is not None:
            windows = [window for window in windows if wanted[window.tokens].any()]
        forward = self._fastest_forward()

        @torch.inference_mode()
        def score(parts: list[list[Window]]) -> None:
            for part in parts:
                tokens = np.concatenate([window.tokens for window in part])
                logits[tokens] = forward(part).cpu().numpy()

        batches = by_budget(windows, self._capacity.pieces)
        for number in counted(range(len(batches)), "Scoring with the encoder", progress):
            self._capacity.run(score, batches[number])
        return logits

    def forward(self, batch: Sequence[Window]) -> torch.Tensor:
        """Return the logits of the windows' tokens, in order."""
        return self._through(self._run, batch)

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self.network.device)

    def _fastest_forward(self) -> Callable[[Sequence[Window]], torch.Tensor]:
        """For scoring alone."""
        device = self.network.device.type
        if device == "cpu" and backbones.is_bert(self.network):
            return partial(unpadded_logits, self.network)
        if device == "cuda" and backbones.is_bert(self.network):
            return partial(self._through, self._replays)
        return self.forward

    def _through(self, run: Callable[..., torch.Tensor], batch: Sequence[Window]) -> torch.Tensor:
        lengths = np.array([len(window.pieces) for window in batch])
        columns = np.arange(lengths.max())
        mask = columns < lengths[:, None]
        # Padding is on the right and masked, so any piece does for a model with no pad token.
        pieces = np.full(mask.shape, self.tokenizer.pad_token_id or 0)
        pieces[mask] = np.concatenate([window.pieces for window in batch])
        inputs = {"input_ids": pieces, "attention_mask": mask}
        if self._attends_locally:
            # In a Longformer, distant words would not see the markers otherwise.
            inputs["global_attention_mask"] = columns < [[window.lead] for window in batch]
        rows = np.repeat(np.arange(len(batch)), [len(window.positions) for window in batch])
        positions = np.concatenate([window.positions for window in batch])
        return run(**inputs)[self.tensor(rows), self.tensor(positions), 0]

    def _run(self, **inputs: np.ndarray) -> torch.Tensor:
        output = self.network(**{name: self.tensor(each).long() for name, each in inputs.items()})
        logits: torch.Tensor = output.logits
        return logits

    def _embeddings(self) -> torch.Tensor:
        table: torch.Tensor = self.network.get_input_embeddings().weight.detach()
        return table


class _FarEnough(Exception):
    """Ends a forward pass early, which no architecture has an argument for."""


def lower_layers(encoder: Encoder) -> list[Any]:
    """Return the lowest third of the layers, or none where they share weights, as in ALBERT."""
    stack = list(layer_stack(encoder.network))
    return stack[: len(stack) // 3]


def word_vectors(encoder: Encoder, words: Sequence[str]) -> Floats:
    """Return a vector for each word: the mean over its pieces."""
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
