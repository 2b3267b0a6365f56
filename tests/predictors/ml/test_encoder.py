import shutil

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.errors import InputError
from predictors.lookup import EncoderUnavailable
from predictors.lookup.kinds.transformer import DEFAULT_BACKBONE
from predictors.ml import inference
from predictors.ml.encoder import Encoder
from predictors.ml.training import shuffled_batches
from predictors.ml.windows import cut_windows
from tests.predictors import tiny_backbones
from tests.predictors.simulated import document_of, vocabulary

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def minilm():
    encoder = Encoder.load(DEFAULT_BACKBONE)
    encoder.add_markers(["<a>", "<b>"])
    return encoder


@pytest.fixture(scope="module", params=["bert", "roberta", "llama", "longformer"])
def tiny(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    encoder = Encoder.load(getattr(tiny_backbones, request.param)(folder), window=0)
    shutil.rmtree(folder)
    encoder.add_markers(["<a>", "<b>"])
    return encoder


WORDS = st.sampled_from([*vocabulary()[::150], "\u200b", "[SEP]", "<a>", "qzx" * 20])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORDS, max_size=60), max_size=3), st.integers(16, 64), st.booleans())
def test_windows_score_every_token_once_at_the_right_piece(minilm, texts, length, causal):
    words, tokenizer = [word for text in texts for word in text], minilm.tokenizer
    documents = [document_of(text) for text in texts]
    windows = cut_windows(tokenizer, documents, length, causal, [["<b>"]] * len(texts))
    scored = [
        (token, window.pieces[position])
        for window in windows
        for token, position in zip(window.tokens, window.positions, strict=True)
    ]
    pieces = [tokenizer(word, add_special_tokens=False)["input_ids"] for word in words]
    assert scored == [(index, ids[-1 if causal else 0]) for index, ids in enumerate(pieces) if ids]
    for window in windows:
        first, marker, *text, last = tokenizer.convert_ids_to_tokens(window.pieces.tolist())
        assert (first, marker, last, window.lead) == ("[CLS]", "<b>", "[SEP]", 2)
        assert not {"[SEP]", "<a>"} & set(text)
        assert len(window.pieces) <= length


def test_an_epoch_has_each_window_once_and_little_padding(minilm):
    windows = minilm.windows([document_of(vocabulary()[: 1 + n % 100]) for n in range(500)])
    sizes = [len(window.pieces) for window in windows]
    places = shuffled_batches(sizes, 8, np.random.default_rng(0), 32)
    batches = [[windows[at] for at in batch] for batch in places]
    assert sorted(id(each) for batch in batches for each in batch) == sorted(map(id, windows))
    padded = sum(len(batch) * max(len(each.pieces) for each in batch) for batch in batches)
    assert padded < 1.1 * sum(len(each.pieces) for each in windows)


def test_the_architecture_sets_the_window_the_piece_read_and_the_attention(tiny):
    kind = tiny.network.config.model_type
    assert (tiny.window, tiny.causal) == (96, kind == "llama")
    assert (tiny.network.config._attn_implementation == "sdpa") == (kind != "longformer")
    full = document_of(["x"] * 1000)
    lengths = [len(each.pieces) for each in tiny.windows([full])]
    assert max(lengths) > 90 and np.all(tiny.logits([full]) != 0)


def test_padding_changes_no_score(tiny):
    documents = [document_of(vocabulary()[:length]) for length in (3, 0, 20, 90)]
    alone = np.concatenate([tiny.logits([each]) for each in documents])
    np.testing.assert_allclose(tiny.logits(documents), alone, atol=1e-5)


def test_scoring_gives_what_the_network_gives_in_training(tiny, minilm):
    documents = [document_of(vocabulary()[-length:]) for length in (1, 7, 70)]
    for encoder in (tiny, minilm):
        expected = encoder.forward(encoder.windows(documents)).detach().cpu()
        np.testing.assert_allclose(encoder.logits(documents), expected, atol=1e-5)


def test_a_marker_reaches_every_word_of_every_window(tiny):
    document = document_of(vocabulary()[:90])
    first, second = (tiny.logits([document], markers=[[each]]) for each in ("<a>", "<b>"))
    assert np.mean(abs(first - second) > 1e-5) > 0.95


def test_a_words_ending_counts(tiny):
    first, second = (tiny.logits([document_of(["the", f"qzx{end}"])])[1] for end in "jk")
    assert abs(first - second) > 1e-4


def test_scoring_goes_on_in_smaller_batches_when_memory_runs_out(tmp_path, monkeypatch):
    encoder = Encoder.load(tiny_backbones.llama(tmp_path), window=32)
    documents = [document_of(vocabulary()[:200])]
    expected, forward, room = encoder.logits(documents), encoder.forward, 5

    def short_of_memory(batch):
        torch.empty(2**60 if len(batch) > room else 0, dtype=torch.uint8)
        return forward(batch)

    monkeypatch.setattr(encoder, "forward", short_of_memory)
    monkeypatch.setattr("gc.collect", lambda: 0)
    np.testing.assert_allclose(encoder.logits(documents), expected, atol=1e-5)
    room = 0
    with pytest.raises(InputError, match="even with one window"):
        encoder.logits(documents)


def test_a_model_folder_of_ours_is_never_read_from_a_pickle(tmp_path):
    tiny_backbones.longformer(tmp_path)
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(EncoderUnavailable, match="safetensors"):
        Encoder.load(str(tmp_path))


def test_an_encoder_without_its_tokenizer_is_refused(tmp_path):
    tiny_backbones.bert(tmp_path)
    for path in tmp_path.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(EncoderUnavailable, match="has no tokenizer"):
        Encoder.load(str(tmp_path))


def test_no_kernel_is_fetched_from_the_hub(tiny):
    assert not tiny.network.use_kernels


@pytest.mark.parametrize(("columns", "width"), [(5, 32), (32, 32), (33, 40)])
def test_padding_a_batch_for_replay_changes_no_logit(minilm, monkeypatch, columns, width):
    monkeypatch.setattr(inference, "_MOST_PIECES", 0)  # recording needs a CUDA card
    pieces = np.random.default_rng(0).integers(1000, 9000, (2, columns))
    mask = np.arange(columns) < [[columns], [3]]
    with torch.inference_mode():
        padded = inference.Replays(minilm.network, window=40)(pieces, mask).cpu()
        plain = minilm.network(minilm.tensor(pieces), minilm.tensor(mask).long()).logits.cpu()
    assert padded.shape == (2, width, 1)
    np.testing.assert_allclose(padded[:, :columns].numpy()[mask], plain.numpy()[mask], atol=1e-5)
