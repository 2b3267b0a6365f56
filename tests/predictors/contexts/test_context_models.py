import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.contexts import CONTEXTS, features
from predictors.contexts.attention import masked
from predictors.contexts.interface import Context, rated, safe_threshold, threshold_table
from predictors.corpora.passages import read_passages
from predictors.lexicon.gloss_corpus import GlossCorpus, stems
from tests.predictors.made_up import span, write_passages

pytestmark = pytest.mark.slow

RICH = "With so little rainfall, the [drought] killed the crops and caused a shortage of water."
POOR = "I do not know what they think about the [drought] or anything like it."


@pytest.fixture(scope="module", params=["default", "light"])
def shipped(request):
    return CONTEXTS.load(request.param), CONTEXTS.manifest(request.param)["threshold"]


def test_a_shipped_model_keeps_a_telling_sentence_and_marks_its_clues(shipped):
    model, threshold = shipped
    rich, poor = model.assess([Context(span(RICH)), Context(span(POOR))])
    assert poor.score < threshold < rich.score
    assert {"rainfall", "shortage"} <= {span(RICH).document.tokens[at].text for at in rich.clues}


def test_any_passage_is_assessed_as_it_would_be_alone(shipped):
    model, _ = shipped
    texts = [RICH, "[Drought]", "干旱 😀 [drought] \u200b!", "dry land " * 400 + "[drought] came."]
    contexts = [Context(span(text)) for text in texts]
    together = [each.score for each in model.assess(contexts)]
    assert together == pytest.approx([model.assess([c])[0].score for c in contexts], abs=1e-4)
    assert model.assess([]) == []


def test_the_encoder_sees_one_mask_for_each_use_of_the_target():
    reader = CONTEXTS.load("default").reader
    target = span("They obfuscated it, as they (always) [obfuscate] things.")
    [pieces] = reader.split([target.document.text])
    text = masked(target, pieces, reader.tokenizer.mask_token_id)
    shown = " ".join(reader.tokenizer.convert_ids_to_tokens(text.ids.tolist()))
    assert shown == "[CLS] they [MASK] it , as they ( always ) [MASK] things . [SEP]"
    assert (text.target, text.in_context.sum()) == (10, 10)


def test_every_family_of_features_tells_the_two_sentences_apart():
    rich, poor = (features.named(span(text)) for text in (RICH, POOR))
    differing = {name.partition(".")[0] for name in rich if rich[name] != poor[name]}
    assert differing == set(features.FAMILIES)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(["cat", "dog", "owl"]), max_size=8), max_size=5),
    st.lists(st.sampled_from(["cat", "dog", "yak"]), min_size=1, max_size=3),
)
def test_ngrams_are_counted_as_by_brute_force(glosses, gram):
    runs = [words[at : at + len(gram)] for words in glosses for at in range(len(words))]
    assert GlossCorpus([" ".join(words) for words in glosses]).count(gram) == runs.count(gram)


def test_a_blank_takes_any_word_and_forms_share_a_stem():
    corpus = GlossCorpus(["the cats purred", "the owl purrs", "a dog barked"])
    assert corpus.count(["the", None, *stems("purring")]) == 2


@pytest.mark.parametrize(
    ("kind", "changes"),
    [
        ("forest", {"trees": 10}),
        ("attention", {"epochs": 2}),
        ("attention", {"tuned_layers": 1, "lexical": False, "ridge_share": 0, "epochs": 5}),
    ],
)
def test_a_model_learns_from_a_csv_and_is_the_same_when_loaded(kind, changes, tmp_path):
    examples = rated(read_passages(write_passages(tmp_path / "rated.csv")))
    _, contexts, scores = zip(*examples[96:], strict=True)
    model = CONTEXTS.kinds[kind].train(examples[:96], CONTEXTS.settings(kind, changes), print)
    assert np.corrcoef([each.score for each in model.assess(contexts)], scores)[0, 1] > 0.8
    CONTEXTS.save(kind, model, tmp_path / "model", {})
    assert CONTEXTS.load(tmp_path / "model").assess(contexts) == model.assess(contexts)


def test_a_perfect_model_throws_out_the_misleading_contexts_first():
    ratings = np.arange(1000) / 1000
    everything, tenth, fifth, *_, last = threshold_table(ratings, ratings)
    assert (everything.misleading, everything.rich) == pytest.approx((0.151, 0.19), abs=0.002)
    assert (tenth.thrown_out, fifth.misleading, fifth.rich_thrown_out) == pytest.approx((0.1, 0, 0))
    assert (last.rich, last.rich_thrown_out) == pytest.approx((1, 0.474), abs=0.002)
    noisy = ratings + np.random.default_rng(0).normal(0, 0.5, 1000)
    assert safe_threshold(ratings, ratings) == np.median(ratings) < safe_threshold(ratings, noisy)
