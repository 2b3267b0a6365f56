"""The network of the `deepblue` model. Importing this imports torch."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from predictors.arrays import Floats
from predictors.complexity.deepblue import OPERATIONS, DeepBlueSettings, varied
from predictors.complexity.interface import Rated, Target
from predictors.files import write_json
from predictors.ml import Progress, backbones, reader
from predictors.ml.reader import Reader
from predictors.ml.settings import make_settings, require

_FILE = "settings.json"


class Head(nn.Module):
    """A learned mix of the last layers' [CLS] states, then one prediction a dropout sample."""

    def __init__(self, width: int, settings: DeepBlueSettings) -> None:
        super().__init__()
        self.mix = nn.Parameter(torch.zeros(settings.last_layers))
        self.dropout = nn.Dropout(settings.dropout)
        self.sample_dropout = nn.Dropout(settings.sample_dropout)
        self.samples = settings.samples
        self.output = nn.Linear(width, 1)
        nn.init.normal_(self.output.weight, std=0.002)

    def forward(self, layers: Sequence[Tensor]) -> Tensor:
        firsts = torch.stack([layer[:, 0] for layer in layers[-len(self.mix) :]], dim=-1)
        mixed = self.dropout(firsts @ self.mix.softmax(dim=0))
        copies = mixed.expand(self.samples if self.training else 1, -1, -1)
        predictions: Tensor = self.output(self.sample_dropout(copies))[..., 0]
        return predictions


class DeepBlue:
    def __init__(self, source: str, settings: DeepBlueSettings) -> None:
        self.reader, self.settings = Reader(source), settings
        depth = self.reader.depth
        require(settings.last_layers <= depth, f"last_layers must be at most {depth} here")
        self.head = Head(self.reader.width, settings).to(self.reader.device).eval()

    @classmethod
    def trained(
        cls, examples: Sequence[Rated], settings: DeepBlueSettings, progress: Progress
    ) -> "DeepBlue":
        torch.manual_seed(settings.seed)
        model = cls(settings.encoder, settings)
        pairs = [model.pair(example.target) for example in examples]
        random, operations = Random(settings.seed), cycle(OPERATIONS)
        for _ in range(settings.augmentations):
            pairs += [model.pair(each.target, next(operations), random) for each in examples]
        scores = np.tile([example.score for example in examples], 1 + settings.augmentations)
        inputs = model._encoded(pairs)
        nn.init.constant_(model.head.output.bias, scores.mean())
        backbones.freeze(model.reader.network, settings.frozen_embeddings, 0)
        reader.train_head(
            model.reader,
            model.head,
            lambda batch: model._forward(inputs, batch),
            [len(ids) for ids in inputs["input_ids"]],
            scores,
            settings,
            progress,
        )
        return model

    @classmethod
    def read(cls, folder: Path) -> "DeepBlue":
        settings = make_settings(DeepBlueSettings, json.loads((folder / _FILE).read_bytes()))
        model = cls(str(folder), settings)
        reader.read_head(model.head, folder)
        return model

    def write(self, folder: Path) -> None:
        self.reader.write(folder)
        reader.write_head(self.head, folder)
        write_json(folder / _FILE, asdict(self.settings))

    def pair(
        self, target: Target, operation: str = "", random: Random | None = None
    ) -> tuple[str, str]:
        """Return the query, which names the genre and the target, and the context."""
        sentence = target.span.sentence(self.settings.reach)
        query = f"{target.genre} {target.span.text}".strip()
        if random is None:
            return query, sentence.text
        return query, varied(target.span.within(sentence), operation, random)

    @torch.inference_mode()
    def scores(self, targets: Sequence[Target]) -> Floats:
        scores = np.empty(len(targets))
        if targets:
            inputs = self._encoded([self.pair(target) for target in targets])
            for batch in self.reader.batches([len(ids) for ids in inputs["input_ids"]]):
                scores[batch] = self._forward(inputs, batch)[0].cpu().numpy()
        return scores.clip(0, 1)

    def _encoded(self, pairs: Sequence[tuple[str, str]]) -> Any:
        return self.reader.tokenizer(list(pairs), truncation=True, max_length=self.reader.longest)

    def _forward(self, inputs: Any, batch: Sequence[int]) -> Tensor:
        more = {}
        if "token_type_ids" in inputs:
            more["token_type_ids"] = self.reader.padded(
                [inputs["token_type_ids"][i] for i in batch]
            )
        ids = [np.array(inputs["input_ids"][index]) for index in batch]
        predictions: Tensor = self.head(self.reader.layers(ids, **more))
        return predictions
