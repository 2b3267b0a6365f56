"""Training and running the `attention` model. Importing this imports torch."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from predictors.contexts import features
from predictors.contexts.attention import AttentionSettings
from predictors.contexts.attention_head import Batch, Head, plain_inputs
from predictors.contexts.clues import clue_words
from predictors.contexts.interface import Assessment, Context, Rated, feature_rows
from predictors.contexts.masking import Masked, masked
from predictors.encoders import backbones, regression
from predictors.encoders.reader import Reader, frozen_reader
from predictors.errors import InputError
from predictors.learning.folders import write_json
from predictors.learning.progress import Progress
from predictors.learning.settings import make_settings

_FILE = "settings.json"
# A frozen encoder's states are computed once for all epochs, if they fit in about a gigabyte.
_MOST_KEPT_VALUES = 250_000_000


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
        regression.train(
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
        batches = list(self.reader.batches(self.lengths))
        rows = torch.cat([plain_inputs(self.batch(batch)) for batch in batches])
        return rows[np.argsort(np.concatenate(batches)).tolist()]

    def _states(self, chosen: Sequence[int]) -> Tensor:
        return self.reader.layers([self.texts[index].ids for index in chosen])[-1]
