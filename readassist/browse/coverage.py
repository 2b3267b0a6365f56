"""How much of a text a learner should know, and how well that suits them. Pure functions."""

from collections.abc import Sequence

import numpy as np

from predictors.arrays import Floats, Integers

# Readers follow a text, and still learn from it, when they know this much.
LEAST, MOST = 0.95, 0.98
IDEAL = (LEAST + MOST) / 2

_STEP = 0.25
LOGITS = np.arange(-9, 2, _STEP)

# In points of merit. A percentage point outside the range costs more than the due words can earn.
_OUTSIDE, _OFF_CENTRE, _DUE_WORD, _RECENT = 200, 10, 0.5, 0.3
_MOST_DUE_WORDS = 3
_SAME_TOPIC, _LEVEL = 0.6, 0.7


def spread(content_logits: Floats, word_count: int) -> Floats:
    """Return the share of a text's words at each of `LOGITS`. Function words count as known."""
    bins = np.rint((content_logits - LOGITS[0]) / _STEP).clip(0, len(LOGITS) - 1).astype(int)
    shares: Floats = np.bincount(bins, minlength=len(LOGITS)) / max(word_count, 1)
    return shares


def merit(known: Floats, due_words: Integers, is_recent: Integers, levels_up: Integers) -> Floats:
    """Rate how well each text suits a learner.

    `levels_up` is how far each text's level is above the learner's.
    """
    outside = np.maximum(LEAST - known, known - MOST).clip(0)
    gains = _DUE_WORD * due_words.clip(max=_MOST_DUE_WORDS) + _RECENT * is_recent
    losses = _OUTSIDE * outside + _OFF_CENTRE * abs(known - IDEAL) + _LEVEL * levels_up.clip(0) ** 2
    points: Floats = gains - losses
    return points


def varied_best(merits: Floats, topics: Sequence[str], count: int) -> list[int]:
    """Positions, best first. Each choice makes the others on its topic a little less welcome."""
    left, chosen = np.array(merits), []
    for _ in range(min(count, len(left))):
        chosen.append(best := int(left.argmax()))
        left[np.array(topics) == topics[best]] -= _SAME_TOPIC
        left[best] = -np.inf
    return chosen
