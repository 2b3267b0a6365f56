"""Will this learner look this word up?

Importing this is cheap: word lists, scikit-learn and torch load when a model first needs them.
"""

from predictors.errors import EncoderUnavailable
from predictors.lookup.model import DEFAULT_FOLDER, KINDS, LookupModel, load_model
from predictors.lookup.scoring import score_records
from predictors.lookup.training import train_model

__all__ = [
    "DEFAULT_FOLDER",
    "KINDS",
    "EncoderUnavailable",
    "LookupModel",
    "load_model",
    "score_records",
    "train_model",
]
