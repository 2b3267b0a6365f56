import json
import os
import shutil
from datetime import date

import pandas as pd
import pytest

from predictors.corpora.bundle.tally import split_of
from predictors.corpora.dlu import read_records
from predictors.corpora.layouts.rows import parse_field_options
from predictors.errors import InputError
from predictors.lookup.examples import earlier_readings
from tests.predictors.bundles import bundle_of, readings

PAIR = "Text Officials curbed the café\nLabels 0 1 -100 0\n"
THEIRS = {"who": 7, "article": "a", "n": 2, "L1": "es", "words": ["a", "b"], "clicked": [0, 1]}
NAMES = {"user_id": "who", "doc_id": "article", "order": "n", "tokens": "words"}
NAMES |= {"labels": "clicked"}


@pytest.fixture
def read(tmp_path):
    def run(content, fields=None):
        path = tmp_path / "data"
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return list(read_records(path, fields))

    return run


@pytest.mark.parametrize(
    "content",
    [
        PAIR,
        "\ufeff\r\n" + PAIR.replace("\n", "  \r\n\r\n"),
        PAIR.replace(" ", "\t"),
        PAIR.replace(" ", "\xa0"),
        PAIR.replace("Text", "TEXT:").replace("Labels", " labels:").replace("-", "−"),
        PAIR.replace("\n", " ...\n"),
    ],
)
def test_the_two_line_form(read, content):
    [record] = read(content)
    assert record.tokens == ("Officials", "curbed", "the", "café")
    assert record.labels == (0, 1, -100, 0)
    assert [record] == read(PAIR)


def test_two_line_readings_are_nobodys_history(read):
    records = read(PAIR + PAIR + PAIR.replace("1 -", "0 -") + "Text a\xa0b ...\nLabels 0 -100")
    assert len({record.user_id for record in records}) == 4
    assert len({record.doc_id for record in records}) == 2
    assert not any(record.names_learner for record in records)
    assert earlier_readings(records) == [[]] * 4
    assert records[3].tokens == ("a\xa0b", "...")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PAIR + "Text a b\nLabels 0", "line 4: there are 2 tokens but 1 labels"),
        (PAIR + "Text a\nLabels yes", "line 4: label 0 must be 0, 1 or -100, not 'yes'"),
        (PAIR + "Text a", "line 3: the file ends before"),
        ("Text a\n" + PAIR, "line 2: expected Labels"),
        ("My data\n\n" + PAIR, "line 1: expected Text, but found 'My data'"),
        ('who;"words";clicked\n1;a;0', "unknown layout.*'who', 'words', 'clicked'"),
        ("text\tlabels\na b\t0 1", "unknown layout.*'text', 'labels'"),
        ("PAR1 and no more", "not a readable Parquet file"),
        ("PK\x03\x04 and no more", "Cannot read the zip"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_pipe_is_read_from_its_start():
    source, sink = os.pipe()
    os.write(sink, PAIR.encode())
    os.close(sink)
    [record] = read_records(f"/dev/fd/{source}")
    os.close(source)
    assert record.tokens[0] == "Officials"


def test_other_names_are_mapped_and_a_namesake_is_kept_aside(read):
    [record] = read(THEIRS | {"labels": "news"}, NAMES | {"l1": "L1"})
    assert (record.user_id, record.doc_id, record.order, record.l1) == ("7", "a", 2, "es")
    assert (record.tokens, record.labels) == (("a", "b"), (0, 1))
    assert record.extra == {"original_labels": "news"}


def test_a_file_can_lack_any_of_the_ids(read):
    [record] = read(THEIRS, NAMES | {"order": ""})
    assert (record.user_id, record.order, record.names_learner) == ("7", 0, True)
    [record] = read(THEIRS, NAMES | {"user_id": ""})
    assert (record.doc_id, record.names_learner) == ("a", False)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "missing field 'user_id'.*found: 'who', 'article', 'n',.*--field user_id=NAME"),
        (NAMES | {"tokens": "wrods"}, "missing field 'wrods'.*'words'.*--field tokens=NAME"),
        (NAMES | {"l1": "language"}, "missing field 'language'.*'L1'"),
        ({"words": "tokens"}, "'words' is not one of ours"),
        ({"tokens": ""}, "needs the file's name"),
    ],
)
def test_a_missing_field_gets_the_fields_found_and_the_option(read, fields, cause):
    with pytest.raises(InputError, match=cause):
        read(THEIRS, fields)


@pytest.mark.parametrize("options", [["tokens"], ["tokens=a", "tokens=b"]])
def test_an_unclear_field_option_is_refused(options):
    with pytest.raises(InputError, match="--field"):
        parse_field_options(options)


def test_parquet_from_pandas_is_mapped_too(tmp_path):
    pd.DataFrame([THEIRS | {"day": date(2020, 1, 2)}]).to_parquet(tmp_path / "data")
    [record] = read_records(tmp_path / "data", NAMES)
    assert (record.tokens, record.extra) == (("a", "b"), {"L1": "es", "day": "2020-01-02"})
    with pytest.raises(InputError, match=r"row 1: missing field.*'who'"):
        list(read_records(tmp_path / "data"))


@pytest.fixture
def bundle(tmp_path):
    return bundle_of(readings(), tmp_path / "bundle")


def forms_of(bundle):
    flat = shutil.make_archive(bundle.parent / "flat", "zip", bundle)
    nested = shutil.make_archive(bundle.parent / "nested", "zip", bundle.parent, bundle.name)
    return [bundle, flat, nested]


def test_a_bundle_gives_train_unless_asked_for_more(bundle):
    parts = {
        split: [record for record in readings() if split_of(record.doc_id) == split]
        for split in ("train", "test")
    }
    for path in forms_of(bundle):
        assert list(read_records(path)) == parts["train"]
        assert list(read_records(path, splits=list(parts))) == parts["train"] + parts["test"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("train.jsonl", "{}", "train.jsonl does not match its checksum"),
        ("README.md", "CC0", "README.md does not match its checksum"),
        ("dev.txt", None, "dev.txt is missing"),
        ("SHA256SUMS", "", "no checksum for train.jsonl"),
        ("SHA256SUMS", f"{'0' * 64}  ../other", "not a list of checksums"),
        ("SHA256SUMS", None, "not a bundle"),
    ],
)
def test_a_changed_bundle_gives_no_record(bundle, name, content, cause):
    (bundle / name).unlink()
    if content is not None:
        (bundle / name).write_text(content)
    for path in forms_of(bundle):
        with pytest.raises(InputError, match=cause):
            next(read_records(path))


def test_an_empty_split_is_named(tmp_path):
    few = [record for record in readings() if split_of(record.doc_id) == "test"]
    with pytest.raises(InputError, match="has no readings in train"):
        next(read_records(bundle_of(few, tmp_path / "bundle")))
