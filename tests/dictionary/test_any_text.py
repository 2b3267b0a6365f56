import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from predictors.text import analyse
from readassist.dictionary.explain import explain

ROOT = Path(__file__).parents[2]
AWKWARD = [
    "called",
    "off",
    "it",
    "'s",
    "n't",
    "'d",
    "-",
    "/",
    "&",
    "US",
    "’",
    ".",
    "\\",
    "%s",
    "\n\n",
]
pieces = st.one_of(st.sampled_from([*AWKWARD, " ", " ", " "]), st.text(max_size=4))


@settings(
    derandomize=True,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(pieces, max_size=12).map("".join))
def test_every_span_of_any_text_is_explained(dictionary, text):
    document = analyse(text)
    for start, first in enumerate(document.tokens):
        for end, last in enumerate(document.tokens[start:], start + 1):
            found = explain(document, start, end)
            assert found.text == document.text[first.start : last.end]
            assert all(e.senses for e in found.entries + found.phrases + found.parts)


@pytest.mark.parametrize(("start", "end"), [(-1, 1), (1, 1), (2, 1), (0, 4)])
def test_a_span_outside_the_text_is_refused(start, end):
    with pytest.raises(IndexError, match="no tokens"):
        explain(analyse("It rained."), start, end)


@pytest.mark.parametrize(("start", "end"), [(1, 2), (1, 5), (0, 600)])
def test_one_query(dictionary, django_assert_num_queries, start, end):
    document = analyse("They called the strike off. " * 100)
    with django_assert_num_queries(1):
        explain(document, start, end)


def test_the_web_process_imports_no_language_data():
    script = (
        "import sys, readassist.dictionary.explain;"
        "print({'HanTa', 'wn', 'wordfreq', 'readassist.dictionary.sources'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout == "set()" + os.linesep, run.stderr


def coverage(texts):
    """The share of content words, names aside, that have an entry of their own."""
    found = [
        bool(explain(document, index, index + 1).entries)
        for document in map(analyse, texts)
        for index, token in enumerate(document.tokens)
        if token.content and not token.is_name
    ]
    print(f"\n{sum(found) / len(found):.1%} of {len(found)} words in {len(texts)} articles")
    return sum(found) / len(found)


def test_coverage_of_the_samples(dictionary):
    paths = (ROOT / "readassist/library/samples").glob("*.txt")
    assert coverage([path.read_text(encoding="utf-8") for path in paths]) > 0.99


def test_coverage_of_wikinews(dictionary):
    paths = sorted((ROOT.parent / "shared/data/wikinews").glob("*.csv"))
    if not paths:
        pytest.skip("needs the Wikinews articles in ../shared/data/wikinews")
    with paths[0].open(encoding="utf-8", newline="") as file:
        assert coverage([row["text"] for row in csv.DictReader(file)][1::8]) > 0.97
