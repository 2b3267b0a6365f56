"""CompLex, CWI 2016, rated passages and word ratings, as people save them."""

import numpy as np
import pytest

from predictors.corpora import cwi2016
from predictors.corpora.complex import read_lines
from predictors.corpora.passages import read_passages
from predictors.errors import InputError
from predictors.lexicon.norms import all_ratings

PASSAGES = 'word,passage,rating\ncurb,"To save fuel, they curbed driving.",1.5\nboon,A boon.,-0.5\n'
COMPLEX = 'id\tcorpus\tsentence\ttoken\tcomplexity\nA\tbible\t"Annul it: null\tnull\t0.25\n'


@pytest.fixture
def saved(tmp_path):
    def save(text, name="data.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "text",
    [
        PASSAGES,
        "\ufeffMy ratings\r\n\r\nRating;Note;WORD;Passage\r\n1,5;;Curb;To save fuel, they curbed "
        "driving.\r\n;;;\r\n-0,5;x;boon ;A  boon.\r\n",
    ],
)
def test_passages_are_found_however_they_are_saved(saved, text):
    found = [
        (p.word, p.text[p.start : p.end], p.text, p.rating) for p in read_passages(saved(text))
    ]
    assert found == [
        ("curb", "curbed", "To save fuel, they curbed driving.", 1.5),
        ("boon", "boon", "A boon.", -0.5),
    ]


def test_a_phrase_may_be_inflected(saved):
    *_, last = read_passages(saved(PASSAGES + "give up,He gave up smoking.,1\n"))
    assert last.text[last.start : last.end] == "gave up"


def test_counts_keep_their_thousands_and_no_rating_is_lost_to_a_repeat(saved):
    saved('Word,Conc.M,Percent_known,SUBTLEX\nhouse,5,96%,"26,214"\n', "a.csv")
    mrc = "WORD,FAM,CONC,IMAG,AOA,MEANC,MEANP\nhouse,600,0,,,,\nHOUSE,0,608,,,,\n"
    found = all_ratings(saved(mrc).parent)
    assert found["Brysbaert"].of("house").tolist() == [5, 0.96, 26214]
    assert found["MRC"].of("house")[:2].tolist() == [600, 608]
    with pytest.raises(InputError, match="row 4 gives 'house' a second, different rating"):
        all_ratings(saved(mrc + "house,1,,,,,\n").parent)


def test_a_blank_is_filled_with_the_word(saved):
    line = '{{"sentence": " Such a ______  . ", "targ": "boon", "scores_avg": {}}}\n'
    path = saved(line.format(0) + line.format(1), "data.jsonl")
    assert read_passages(path.parent)[0] == ("boon", "Such a boon.", 7, 11, 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,text,rating\na,b,1\n", "no header with the columns word, passage and rating"),
        (PASSAGES + "owl,A cat.,1\n", "row 4: the passage has neither 'owl' nor a blank"),
        (PASSAGES + "owl,An owl.,nan\n", "row 4: the rating must be a number"),
        (PASSAGES + "owl,An owl, a cat.,1\n", "row 4 has more cells than the header"),
        (PASSAGES + f"owl,{'owl ' * 2000},1\n", "row 4: the passage has over 5,000 characters"),
        (PASSAGES.replace("-0.5", "1.5"), "ratings differ"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_passages_are_refused_with_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_passages(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        COMPLEX,
        "CompLex\r\n\r\nID\tSubcorpus\tSentence\tToken\tComplexity\r\nA\tBible\t"
        '"""Annul it: null"\t'
        "null\t0,25\r\n\t\t\t\t\r\n",
    ],
)
def test_complex_keeps_its_quotation_marks_and_the_word_null(saved, text):
    assert read_lines(saved(text), True) == [("A", "bible", '"Annul it: null', 11, 15, 0.25)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (COMPLEX.replace("\t", ","), "tabs between them"),
        (COMPLEX.replace("0.25", "4"), "line 2: complexity must be a number from 0 to 1"),
        (COMPLEX.replace("\tnull", "\tvoid"), "does not hold the token 'void'"),
    ],
)
def test_bad_complex_files_are_refused_with_the_cause(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_lines(saved(text), True)


def test_a_cwi_2016_row_must_point_at_its_word(saved):
    folder = saved('"A "" big cat"\tcat\t3\t1\n', "CWI_Training.txt").parent
    assert cwi2016.read_file(folder, cwi2016.TRAIN) == [(("A", '"', "big", "cat"), 3, (1,))]
    saved("A big cat\tcat\t1\t1\n", "CWI_Training.txt")
    with pytest.raises(InputError, match="line 1: word 1 of the sentence is not 'cat'"):
        cwi2016.read_file(folder, cwi2016.TRAIN)


def test_ratings_are_found_by_their_columns(saved):
    folder = saved("word;dunno;Rating.Mean\nOwl;NA;6,5\n").parent
    [(source, ratings)] = all_ratings(folder).items()
    assert source == "Kuperman"
    assert np.array_equal(ratings.of("owls", "OWL"), [6.5, np.nan], equal_nan=True)
    saved("word,age\nowl,6\n")
    with pytest.raises(InputError, match="no table with the column Word and the columns FAM"):
        all_ratings(folder)
