"""The DLU paper's prompting (section 6.3): an instruct model lists a paragraph's hard words."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from predictors.arrays import Flags, Floats
from predictors.corpora.dlu import CEFR_LEVELS
from predictors.errors import InputError
from predictors.learning import folders
from predictors.learning.progress import Progress
from predictors.learning.settings import make_settings
from predictors.lookup import prompted_text as text
from predictors.lookup.cohorts import Cohort, Cohorts
from predictors.lookup.examples import Examples
from predictors.lookup.interface import Fit, Kind, Options, Trainer
from predictors.lookup.prompted_answers import PromptedSettings, Respondent
from predictors.lookup.prompted_shots import UNKNOWN_LEVEL, draw_shots
from predictors.text.document import Document

DEFAULT_MODEL = "Qwen/Qwen3-4B-Instruct-2507"
# The model says yes or no. As probabilities, these are 0.999 and 0.001.
YES, NO = 7.0, -7.0
_FILE = "prompted.json"


def _to_terminal(message: str) -> None:
    if sys.stderr.isatty():
        print(message, file=sys.stderr, flush=True)


@dataclass
class PromptedScorer:
    respondent: Respondent
    shots: Mapping[str, Sequence[text.Shot]]
    progress: Progress = _to_terminal
    # For each distinct prompt, how many words its answer made up; None for invalid JSON.
    _outcomes: dict[bytes, int | None] = field(default_factory=dict, init=False)

    @property
    def cohorts(self) -> Cohorts:
        return Cohorts(levels=CEFR_LEVELS)

    def logits(self, documents: Sequence[Document], cohorts: Sequence[Cohort]) -> Floats:
        chats, asked = {}, []
        for document, cohort in zip(documents, cohorts, strict=True):
            parts = []
            for part, chat in self._chats(document, cohort.level):
                chats[key := self.respondent.key(chat)] = chat
                parts.append((part, key))
            asked.append(parts)
        answers = self.respondent.answers(chats, self.progress)
        chosen = map(partial(self._chosen, answers), documents, asked)
        return np.where(np.concatenate([np.empty(0, bool), *chosen]), YES, NO)

    def report(self) -> dict[str, int]:
        outcomes = list(self._outcomes.values())
        return {
            "prompts": len(outcomes),
            "invalid_json": outcomes.count(None),
            "words_not_in_text": sum(filter(None, outcomes)),
        }

    def write(self, folder: Path) -> None:
        fields = {"model": self.respondent.model, "settings": asdict(self.respondent.settings)}
        folders.write_json(folder / _FILE, fields | {"shots": self.shots})

    def _chats(self, document: Document, level: str | None) -> Iterator[tuple[slice, text.Chat]]:
        for part in text.passages(document, self.respondent.settings.paragraph_tokens):
            question = text.question_about(document.tokens[part], level)
            yield part, text.chat_for(question, self.shots[level or UNKNOWN_LEVEL])

    def _chosen(
        self, answers: Mapping[bytes, str], document: Document, parts: Sequence[tuple[slice, bytes]]
    ) -> Flags:
        chosen, marked = np.zeros(len(document.tokens), dtype=bool), set()
        for part, key in parts:
            words = text.read_answer(answers[key])
            spellings = [text.spelling(text.shown(token)) for token in document.tokens[part]]
            places = {word: text.find(word, spellings) for word in map(text.spelling, words or ())}
            self._outcomes[key] = None if words is None else list(places.values()).count([])
            for word, found in places.items():
                if found and self.respondent.settings.occurrences == "first":
                    found = [] if word in marked else found[:1]
                    marked.add(word)
                chosen[[part.start + index for place in found for index in place]] = True
        return chosen


def _prepare(options: Options) -> Trainer:
    settings, model = options.settings, options.encoder or DEFAULT_MODEL
    if settings.endpoint and not options.encoder:
        raise InputError("Give the name by which the endpoint knows its model, as --encoder NAME.")
    if not settings.endpoint and Path(model).is_dir():
        model = str(Path(model).resolve())
    options.progress(f"Checking that {model} answers")
    Respondent(model, replace(settings, answer_tokens=8)).ask(
        [[{"role": "user", "content": "Hello"}]]
    )
    return partial(_train, Respondent(model, settings), options.progress)


def _train(respondent: Respondent, progress: Progress, examples: Examples, offsets: Floats) -> Fit:
    settings = respondent.settings
    shots = draw_shots(examples, settings.shots, settings.paragraph_tokens, settings.seed)
    # Naming an encoder records torch's version, which an endpoint does without.
    parameters = {"model" if settings.endpoint else "encoder": respondent.model}
    return Fit(PromptedScorer(respondent, shots, progress), None, parameters)


def _read(folder: Path) -> PromptedScorer:
    fields = json.loads((folder / _FILE).read_bytes())
    shots = {
        level: [text.Shot(text.Question(*asked), words) for asked, words in fields["shots"][level]]
        for level in (UNKNOWN_LEVEL, *CEFR_LEVELS)
    }
    settings = make_settings(PromptedSettings, dict(fields["settings"]))
    return PromptedScorer(Respondent(str(fields["model"]), settings), shots)


KIND = Kind(_prepare, _read, personal=False, settings=PromptedSettings, inputs=("encoder",))
