"""The prompted baseline: an instruct model rates each passage from 1 to 4."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictors.arrays import Floats
from predictors.contexts.interface import Context, Rated
from predictors.learning.progress import Progress
from predictors.learning.settings import require
from predictors.lookup.prompted import DEFAULT_MODEL
from predictors.lookup.prompted_answers import PromptedSettings, Respondent
from predictors.lookup.prompted_text import Chat, quoted

_TASK = (
    "A pupil meets a new word in a passage. Rate how well the passage shows its meaning: "
    "1 misleads, 2 gives no help, 3 gives some idea, 4 makes it clear. Answer with the number."
)
_RATING = re.compile(r"(?<![\d.])[1-4](?:\.\d+)?(?!\d)")


@dataclass(frozen=True)
class Prompting:
    encoder: str = DEFAULT_MODEL
    endpoint: str = ""
    shots: int = 4

    def __post_init__(self) -> None:
        require(0 <= self.shots <= 20, "shots must be from 0 to 20")
        self.respondent()

    def respondent(self) -> Respondent:
        return Respondent(self.encoder, PromptedSettings(endpoint=self.endpoint, answer_tokens=8))


def ask(
    train: Sequence[Rated], wanted: Sequence[Context], settings: Prompting, progress: Progress
) -> Floats:
    """NaN stands for an answer without a rating. The shots span the training ratings."""
    ordered = sorted(train, key=lambda example: example.score)
    places = np.linspace(0, len(ordered) - 1, settings.shots).astype(int)
    opening: Chat = [{"role": "system", "content": _TASK}]
    for shot in (ordered[place] for place in np.random.default_rng(0).permutation(places)):
        answer = {"role": "assistant", "content": str(round(1 + 3 * shot.score))}
        opening += [_question(shot.context), answer]
    respondent = settings.respondent()
    chats = [[*opening, _question(context)] for context in wanted]
    answers = respondent.answers({respondent.key(chat): chat for chat in chats}, progress)
    found = (_RATING.search(answers[respondent.key(chat)]) for chat in chats)
    return np.array([(min(float(each[0]), 4) - 1) / 3 if each else np.nan for each in found])


def _question(context: Context) -> dict[str, str]:
    target = context.target
    text = f"Word: {quoted(target.text)}\nPassage: {quoted(target.document.text)}"
    return {"role": "user", "content": text}
