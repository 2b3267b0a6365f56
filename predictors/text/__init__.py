"""Turn raw English into a Document: normalise, split, tag and lemmatise.

Importing this is cheap. The tagger and WordNet load when a text is first analysed.
"""

from predictors.text.analysis import ANALYSER_VERSION, analyse, analyse_tokens
from predictors.text.cleaning import normalise
from predictors.text.document import Document, Span, Token
from predictors.text.files import read_text

__all__ = [
    "ANALYSER_VERSION",
    "Document",
    "Span",
    "Token",
    "analyse",
    "analyse_tokens",
    "normalise",
    "read_text",
]
