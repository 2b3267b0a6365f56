import numpy as np
import pytest

from predictors.lookup.contextual import DEFAULT_ENCODER
from predictors.lookup.encoder import Encoder
from predictors.lookup.fine_tuning import Targets, fine_tune
from predictors.lookup.windows import cut_windows
from tests.predictors.simulated import document_of, vocabulary


@pytest.fixture
def encoder():
    return Encoder.load(DEFAULT_ENCODER)


def test_windows_score_every_token_once_at_its_first_piece(encoder):
    texts = [vocabulary()[-600:], ["\u200b"], ["rain", "\u200b", "unabated"]]
    words, tokenizer = [word for text in texts for word in text], encoder.tokenizer
    windows = cut_windows(tokenizer, [document_of(text) for text in texts])
    scored = [
        (token, window.pieces[position])
        for window in windows
        for token, position in zip(window.tokens, window.positions, strict=True)
    ]
    pieces = tokenizer(words, add_special_tokens=False)["input_ids"]
    assert scored == [(index, ids[0]) for index, ids in enumerate(pieces) if ids]
    ends = {(window.pieces[0], window.pieces[-1]) for window in windows}
    assert ends == {(tokenizer.cls_token_id, tokenizer.sep_token_id)}
    assert max(len(window.pieces) for window in windows) == 128


def test_fine_tuning_learns_what_the_offsets_leave_unexplained(encoder):
    """Half of all readers click "river" and half click "table", but "table" was highlighted."""
    documents = [document_of(["river", "table"][::step]) for step in (1, -1) * 40]
    is_table = np.array([token.text == "table" for each in documents for token in each.tokens])
    tokens = np.tile(np.arange(len(is_table)), 2)
    labels = np.repeat([0, 1], len(is_table))
    fine_tune(encoder, documents, Targets(tokens, labels, 2.0 * is_table[tokens]), print)
    logits = encoder.logits(documents)
    assert logits[~is_table].mean() - logits[is_table].mean() == pytest.approx(2.0, abs=0.6)
