from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.__main__ import main
from predictors.corpora.cwi import SPLITS, Row, read_rows, read_split, to_corpus
from predictors.corpora.dlu import IGNORED, read_records
from predictors.errors import InputError
from predictors.lookup.examples import earlier_readings
from tests.predictors.cwi_files import line, write_task

PUBLISHED = Path(__file__).parents[4] / "shared" / "data" / "cwi2018"
SENTENCE = '#4-12 "The null result isn’t a well-known dead end.'
CLEAN = (
    line(SENTENCE, "null", 3)
    + line(SENTENCE, "n't", start=SENTENCE.index("n’t"))
    + line(SENTENCE, "well-known")
    + line(SENTENCE, " dead end", 1)
    + line(SENTENCE, "end")
)


def read(tmp_path, text):
    (tmp_path / "rows.tsv").write_bytes(text.encode())
    return list(read_rows(tmp_path / "rows.tsv", "WikiNews"))


def test_words_label_their_tokens_and_phrases_are_listed_apart(tmp_path):
    [record], instances = to_corpus(read(tmp_path, CLEAN))
    assert " ".join(record.tokens) == '" The null result is n’t a well-known dead end .'
    pairs = zip(record.tokens, record.labels, strict=True)
    labelled = {token: label for token, label in pairs if label != IGNORED}
    assert labelled == {"null": 1, "n’t": 0, "well-known": 0, "end": 0}
    assert record.extra == {"genre": "WikiNews", "phrases": [[8, 10, 1]]}
    assert [each.marks for each in instances] == [3, 0, 0, 1, 0]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\t\t\n\t\t\n\n"),
        CLEAN[:-1],
        CLEAN.replace(SENTENCE, '"' + SENTENCE.replace('"', '""') + '"'),
    ],
)
def test_a_file_saved_another_way_reads_the_same(tmp_path, text):
    assert read(tmp_path, text) == read(tmp_path, CLEAN)


def test_a_sentence_that_is_a_quotation_keeps_its_marks(tmp_path):
    assert read(tmp_path, line('"It abated."', "abated"))[0].sentence == '"It abated."'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        (CLEAN + line(SENTENCE, "null", start=12), "line 6: characters 12 to 16 .* 'ull '"),
        (line(SENTENCE, "4-12"), "characters 1 to 5"),
        (CLEAN.replace("\t", ";"), "line 1: a row has 11 columns with tabs"),
        ("\t".join(["name"] * 11) + "\n" + CLEAN, "no header"),
        (CLEAN.replace("1\t2\t1\t", "1\t2\t0\t"), "the label is 0, but 3 people"),
        (line(SENTENCE, "null", hit=" "), "first column"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab1 .-'’\u200b\u00a0é", min_size=1, max_size=30), st.data())
def test_every_target_is_exactly_its_tokens(sentence, data):
    edges = st.integers(0, len(sentence))
    spans = data.draw(st.lists(st.tuples(edges, edges), max_size=5))
    targets = {span: text for span in spans if (text := sentence[slice(*span)].strip())}
    rows = [
        Row("News", "H", sentence, *span, 1)
        for span, text in targets.items()
        if text == sentence[slice(*span)]
    ]
    records, instances = to_corpus(rows)
    for row, (_, start, end, _) in zip(rows, instances, strict=True):
        assert "".join(records[0].tokens) == "".join(sentence.split())
        expected = "".join(sentence[row.start : row.end].split())
        assert "".join(records[0].tokens[start:end]) == expected


def test_convert_writes_dlu_files_in_which_no_reading_has_a_history(tmp_path, capsys):
    task, out = write_task(tmp_path / "task", sentences=4), tmp_path / "out"
    (task / "News_Dev.tsv").rename(task / "news_dev.TSV")
    command = ["convert", "cwi2018", str(task), "--out", str(out)]
    assert main(command) == main(command) == 0
    records = [record for split in SPLITS for record in read_records(out / f"{split}.jsonl")]
    assert records[12:24] == to_corpus(read_split(task, "dev")).records
    assert earlier_readings(records) == [[]] * 36

    (out / "dev.jsonl").write_text("mine")
    assert main(command) == 1
    assert (out / "dev.jsonl").read_text() == "mine"
    (task / "Wikipedia_Test.tsv").unlink()
    assert main(command) == 1
    assert "has no Wikipedia_Test.tsv" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(not PUBLISHED.is_dir(), reason="../shared/data/cwi2018 is absent")
def test_every_published_row_is_read():
    assert [len(read_split(PUBLISHED, split)) for split in SPLITS] == [27_299, 3_328, 4_252]
