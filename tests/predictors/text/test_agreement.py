from dataclasses import replace
from pathlib import Path

import pytest

from predictors.corpora.treebank import agreement, read_conllu
from predictors.text import analyse

GUM = Path(__file__).resolve().parents[4] / "shared" / "data" / "gum-news"
TREEBANK = """\
1 Rao Rao PROPN _ _ _ _ _ _
2-3 doesn't _ _ _ _ _ _ _ _
2 does do AUX _ _ _ _ _ _
3 n't not PART _ _ _ _ _ _
4 sing sing VERB _ _ _ _ _ SpaceAfter=No
4.1 sing sing VERB _ _ _ _ _ _
5 . . PUNCT _ _ _ _ _ _

1 Birds bird NOUN _ _ _ _ _ _
""".replace(" ", "\t").replace("\n\n", "\n\n# newpar\n")


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.conllu"
    path.write_text(TREEBANK)
    return read_conllu(path)


def test_a_treebank_is_read_back_into_running_text(gold):
    assert gold.text == "Rao doesn't sing.\n\nBirds"
    assert [gold.text[t.start : t.end] for t in gold.tokens] == [t.text for t in gold.tokens]


def test_a_noun_taken_for_a_name_and_a_missed_span_are_counted(gold):
    rao, _, _, sing, stop, birds = gold.tokens
    found = replace(gold, tokens=(rao, sing, stop, replace(birds, pos="PROPN")))
    assert agreement([(gold, found)]) == pytest.approx((200 / 3, 100, 200 / 3, 50, 200 / 3, 100))


@pytest.mark.skipif(not GUM.is_dir(), reason="needs the GUM articles in ../shared/data/gum-news")
def test_accuracy_on_gold_tagged_news():
    documents = map(read_conllu, sorted(GUM.glob("*.conllu"))[1::2])
    scores = agreement((gold, analyse(gold.text)) for gold in documents)
    assert scores.content_f1_names_apart >= 94
    assert scores.content_f1_names_in >= 94
    assert scores.lemma_accuracy >= 96
