"""The network of the `attention` model, and its training. Importing this imports torch."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from predictors.contexts import features
from predictors.contexts.attention import AttentionSettings, Masked, clue_words, masked
from predictors.contexts.interface import Assessment, Context, Rated, feature_rows
from predictors.errors import InputError
from predictors.files import write_json
from predictors.ml import Progress, backbones
from predictors.ml import reader as regression
from predictors.ml.reader import Reader, frozen_reader
from predictors.ml.settings import make_settings

_HIDDEN = 256
_DROPOUT = 0.1
_MOST_DEVIATIONS = 4
# Of the ridge regression, on inputs whose states have a mean square length of 1.
_PENALTY = 1.0
_LEXICAL_WEIGHT = 0.3
_FILE = "settings.json"
# A frozen encoder's states are computed once for all epochs, if they fit in about a gigabyte.
_MOST_KEPT_VALUES = 250_000_000


class Batch(NamedTuple):
    """`in_context` is false for padding, special pieces and the mask."""

    states: Tensor
    target: Tensor
    in_context: Tensor
    lexical: Tensor


class Head(nn.Module):
    """Multiplicative attention and a regression block, averaged with a ridge regression."""

    centre: Tensor
    spread: Tensor
    ridge: Tensor
    mean_score: Tensor

    def __init__(self, width: int, features: int, settings: AttentionSettings) -> None:
        super().__init__()
        self.settings, self.width = settings, width
        self.query = nn.Linear(width, width)
        for weights in self.query.parameters():  # Attention starts out even.
            nn.init.zeros_(weights)
        self.regression = nn.Sequential(
            nn.Dropout(_DROPOUT),
            nn.Linear(width + features, _HIDDEN),
            nn.ReLU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(_HIDDEN, 1),
        )
        self.register_buffer("centre", torch.zeros(width + features))
        self.register_buffer("spread", torch.ones(width + features))
        self.register_buffer("ridge", torch.zeros(width + features))
        self.register_buffer("mean_score", torch.zeros(()))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Return the regression block's scores, and the attention on each piece."""
        likeness = torch.zeros_like(batch.states[..., 0])
        if self.settings.attention:
            query = self.query(batch.target) / self.width**0.5
            likeness = torch.einsum("bpd,bd->bp", batch.states, query)
        weights = likeness.masked_fill(~batch.in_context, -1e4).softmax(dim=1) * batch.in_context
        context = torch.einsum("bp,bpd->bd", weights, batch.states)
        inputs = self._standard(torch.cat([context, batch.lexical], dim=1))
        return self.regression(inputs / 4)[:, 0] / 4 + self.mean_score, weights

    def blended(self, batch: Batch) -> tuple[Tensor, Tensor]:
        scores, weights = self(batch)
        linear = self._standard(plain_inputs(batch)) @ self.ridge + self.mean_score
        return torch.lerp(scores, linear, self.settings.ridge_share), weights

    def fit_scales(self, inputs: Tensor, scores: Tensor) -> None:
        """Learn to standardise inputs, from the `plain_inputs` of the training data."""
        self.centre, self.mean_score = inputs.mean(dim=0), scores.mean()
        self.spread = inputs.std(dim=0, correction=0).clamp(min=0.05)

    def fit_ridge(self, inputs: Tensor, scores: Tensor) -> None:
        priors = torch.full_like(self.ridge, 1 / self.width)
        priors[self.width :] = _LEXICAL_WEIGHT / max(len(priors) - self.width, 1)
        design = self._standard(inputs)
        curvature = design.T @ design + torch.diag(_PENALTY / priors)
        self.ridge = torch.linalg.solve(curvature, design.T @ (scores - self.mean_score))

    def _standard(self, inputs: Tensor) -> Tensor:
        return ((inputs - self.centre) / self.spread).clamp(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)


def plain_inputs(batch: Batch) -> Tensor:
    """Return the context's mean state, and the lexical features."""
    weights = batch.in_context / batch.in_context.sum(dim=1, keepdim=True).clamp(min=1)
    return torch.cat([torch.einsum("bp,bpd->bd", weights, batch.states), batch.lexical], dim=1)


class AttentionModel:
    def __init__(self, source: str, settings: AttentionSettings) -> None:
        load = Reader if settings.tuned_layers else frozen_reader
        self.reader, self.settings = load(source, settings.depth), settings
        if self.reader.tokenizer.mask_token_id is None:
            raise InputError(f"{source} has no mask token. Name an encoder such as BERT.")
        torch.manual_seed(settings.seed)
        head = Head(self.reader.width, len(features.names()) * settings.lexical, settings)
        self.head = head.to(self.reader.device).eval()

    @classmethod
    def trained(
        cls, examples: Sequence[Rated], settings: AttentionSettings, progress: Progress
    ) -> "AttentionModel":
        model = cls(settings.encoder, settings)
        reader, head = model.reader, model.head
        if settings.tuned_layers:
            below = max(reader.depth - settings.tuned_layers, 0)
            backbones.freeze(reader.network, embeddings=True, layers=below)
        inputs = _Inputs(model, [example.context for example in examples])
        scores = np.array([example.score for example in examples], np.float32)
        wanted = torch.tensor(scores, device=reader.device)
        if not settings.tuned_layers:
            inputs.keep_states()
        head.fit_scales(inputs.plain(), wanted)
        regression.train_head(
            reader,
            head,
            lambda batch: head(inputs.batch(batch))[0],
            inputs.lengths,
            scores,
            settings,
            progress,
        )
        if settings.ridge_share:
            head.fit_ridge(inputs.plain(), wanted)
        return model

    @classmethod
    def read(cls, folder: Path) -> "AttentionModel":
        settings = make_settings(AttentionSettings, json.loads((folder / _FILE).read_bytes()))
        model = cls(str(folder) if settings.tuned_layers else settings.encoder, settings)
        regression.read_head(model.head, folder)
        return model

    def write(self, folder: Path) -> None:
        if self.settings.tuned_layers:
            self.reader.write(folder)
        regression.write_head(self.head, folder)
        write_json(folder / _FILE, asdict(self.settings))

    @torch.inference_mode()
    def assess(self, contexts: Sequence[Context]) -> list[Assessment]:
        inputs, found = _Inputs(self, contexts), {}
        for batch in self.reader.batches(inputs.lengths):
            scores, weights = (each.cpu() for each in self.head.blended(inputs.batch(batch)))
            for index, score, row in zip(batch, scores, weights.numpy(), strict=True):
                clues = clue_words(
                    contexts[index].target, inputs.texts[index], row, self.reader.directions
                )
                found[index] = Assessment(float(score), clues)
        return [found[index] for index in range(len(contexts))]


class _Inputs:
    """Some contexts, ready to be made into batches."""

    def __init__(self, model: AttentionModel, contexts: Sequence[Context]) -> None:
        self.reader = reader = model.reader
        targets = [context.target for context in contexts]
        whole = reader.split([target.document.text for target in targets])
        self.texts: list[Masked] = [
            masked(t, reader.cropped(pieces, t.characters[0]), reader.tokenizer.mask_token_id)
            for t, pieces in zip(targets, whole, strict=True)
        ]
        self.lengths = [len(text.ids) for text in self.texts]
        rows = feature_rows(contexts) if model.settings.lexical else np.empty((len(contexts), 0))
        self._lexical = torch.tensor(rows, dtype=torch.float32, device=reader.device)
        self._kept: dict[int, Tensor] = {}

    def batch(self, chosen: Sequence[int]) -> Batch:
        texts = [self.texts[index] for index in chosen]
        if self._kept:
            states = self.reader.padded([self._kept[index] for index in chosen])
        else:
            states = self._states(chosen)
        target = states[list(range(len(texts))), [text.target for text in texts]]
        in_context = self.reader.padded([text.in_context for text in texts])
        return Batch(states, target, in_context, self._lexical[list(chosen)])

    @torch.no_grad()
    def keep_states(self) -> None:
        if sum(self.lengths) * self.reader.width <= _MOST_KEPT_VALUES:
            for batch in self.reader.batches(self.lengths):
                for index, states in zip(batch, self._states(batch), strict=True):
                    self._kept[index] = states[: self.lengths[index]]

    @torch.no_grad()
    def plain(self) -> Tensor:
        batches = self.reader.batches(self.lengths)
        rows = torch.cat([plain_inputs(self.batch(batch)) for batch in batches])
        return rows[np.argsort(np.concatenate(batches)).tolist()]

    def _states(self, chosen: Sequence[int]) -> Tensor:
        return self.reader.layers([self.texts[index].ids for index in chosen])[-1]
