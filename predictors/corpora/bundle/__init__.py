"""A data set to hand to others: three splits in three formats, with a card and checksums."""

from predictors.corpora.bundle.about import About, Credit
from predictors.corpora.bundle.splits import SPLITS, split_of
from predictors.corpora.bundle.writing import write_bundle

__all__ = ["SPLITS", "About", "Credit", "split_of", "write_bundle"]
