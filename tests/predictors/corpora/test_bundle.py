import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pandas as pd
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.__main__ import main
from predictors.corpora.bundle import columns
from predictors.corpora.bundle.tally import SPLITS, split_of
from predictors.corpora.dlu import Record, read_records
from predictors.lookup import load_model
from tests.predictors.bundles import bundle_of, complete, load_with_datasets, readings


@pytest.fixture(scope="module")
def records():
    first, *rest = readings()
    return [complete(replace(first, l1="unk"), spans=[[1, 3]], study="s", arm="on"), *rest]


@pytest.fixture(scope="module")
def bundle(records, tmp_path_factory):
    return bundle_of(records, tmp_path_factory.mktemp("made") / "bundle")


def rows_of(records, split):
    return [record.to_json() for record in records if split_of(record.doc_id) == split]


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.slow
def test_datasets_loads_every_split_that_has_readings(bundle, records, tmp_path):
    few = [record for record in records if split_of(record.doc_id) == "test"]
    whole, small = load_with_datasets(tmp_path, bundle, bundle_of(few, tmp_path / "bundle"))
    assert whole == {split: rows_of(records, split) for split in SPLITS}
    assert small == {"test": rows_of(records, "test")}


@pytest.mark.parametrize("split", SPLITS)
def test_pandas_loads_both_formats(bundle, records, split):
    expected = rows_of(records, split)
    for frame in (
        pd.read_parquet(bundle / f"{split}.parquet"),
        pd.read_json(bundle / f"{split}.jsonl", lines=True, dtype=False),
    ):
        assert set(frame.columns) == set(expected[0])
        assert list(frame.user_id) == [row["user_id"] for row in expected]
        assert [list(labels) for labels in frame.labels] == [row["labels"] for row in expected]


@pytest.mark.slow
def test_a_model_trains_on_the_train_file_or_the_folder(bundle, records, tmp_path, capsys):
    for name, train in (("file", bundle / "train.jsonl"), ("folder", bundle)):
        options = ["--train", train, "--dev", bundle, "--out", tmp_path / name]
        assert main(["train", "words", *map(str, options)]) == 0
        data = load_model(str(tmp_path / name)).metadata["data"]
        assert data["readings"] == len(rows_of(records, "train"))
    dev = f"Took the dev split of {bundle}: {len(rows_of(records, 'dev'))} readings"
    assert dev in capsys.readouterr().err
    assert main(["evaluate", str(tmp_path / "folder"), str(bundle)]) == 0
    assert dev in capsys.readouterr().err


def test_sha256sum_accepts_the_checksums_of_every_file(bundle):
    command = ["sha256sum", "--strict", "-c", "SHA256SUMS"]
    checked = subprocess.run(command, cwd=bundle, capture_output=True, text=True, check=True)
    names = sorted(path.name for path in bundle.iterdir() if path.name != "SHA256SUMS")
    assert checked.stdout.splitlines() == [f"{name}: OK" for name in names]
    assert len(names) == 11


@pytest.mark.slow
def test_the_same_records_give_the_same_bytes_in_another_process(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "1")
    code = """
import pathlib, sys
from tests.predictors.bundles import load_with_datasets, bundle_of, readings
bundle_of(readings(), pathlib.Path(sys.argv[1]))
"""
    python(code, tmp_path / "there")
    here = bundle_of(readings(), tmp_path / "here")
    assert (here / "SHA256SUMS").read_text() == (tmp_path / "there" / "SHA256SUMS").read_text()


def test_parquet_is_written_as_the_records_come(records, tmp_path, monkeypatch):
    monkeypatch.setattr(columns, "_ROW_GROUP_BYTES", 10_000)
    folder = bundle_of(records, tmp_path / "bundle")
    assert pyarrow.parquet.read_metadata(folder / "train.parquet").num_row_groups > 5
    assert list(read_records(folder / "train.parquet")) == list(read_records(folder))


def test_a_field_that_the_card_does_not_describe_is_not_handed_out(records, tmp_path):
    with pytest.raises(ValueError, match="email"):
        bundle_of([complete(records[0], email="a@example.org")], tmp_path / "bundle")


def test_a_hidden_language_is_null_for_models(bundle, records):
    split = split_of(records[0].doc_id)
    for suffix in ("jsonl", "parquet"):
        assert next(read_records(bundle / f"{split}.{suffix}")).l1 is None


def test_the_package_loads_without_pyarrow():
    assert python("import sys, predictors.corpora.bundle; print('pyarrow' in sys.modules)") == (
        "False\n"
    )


def test_splits_are_about_80_10_10_and_the_same_in_every_release():
    shares = Counter(split_of(f"article-{number}") for number in range(10_000))
    assert [shares[split] for split in SPLITS] == pytest.approx([8000, 1000, 1000], abs=120)
    held = {n: split for n in range(1, 21) if (split := split_of(f"article-{n}")) != "train"}
    assert held == {5: "dev", 6: "test", 15: "dev", 16: "test", 17: "test"}


@pytest.mark.parametrize("seed", range(3))
def test_a_document_has_one_split_and_keeps_it_as_data_grows(records, tmp_path, seed):
    def places(chosen, name):
        folder = bundle_of(chosen, tmp_path / name)
        lines = {split: (folder / f"{split}.jsonl").read_text().splitlines() for split in SPLITS}
        return {(json.loads(line)["doc_id"], split) for split in SPLITS for line in lines[split]}

    draw = random.Random(seed)
    early = places([record for record in records if draw.random() < 0.2], "early")
    later = places(records, "later")
    assert set() < early < later
    assert len(later) == len({record.doc_id for record in records})


TOKEN = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=5) | (
    st.sampled_from(["Text", "Labels", "...", "2019-03-04", '"', "null", "a b", "\n"])
)
READING = st.tuples(
    st.lists(st.tuples(TOKEN, st.sampled_from([0, 1, -100])), min_size=1, max_size=6),
    st.floats(0, 1),
    st.sampled_from([None, "es"]),
)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(READING, min_size=1, max_size=4))
def test_every_format_gives_back_what_was_written(tmp_path_factory, drawn):
    written = [
        complete(
            Record("007", "1", order, l1, "B1", None, *zip(*pairs, strict=True)),
            withholding_rate=rate,
        )
        for order, (pairs, rate, l1) in enumerate(drawn)
    ]
    folder = bundle_of(written, tmp_path_factory.mktemp("trip") / "bundle")
    stem = folder / split_of("1")
    assert list(read_records(folder, splits=SPLITS)) == written
    assert list(read_records(stem.with_suffix(".parquet"))) == written
    for ours, back in zip(written, read_records(stem.with_suffix(".txt")), strict=True):
        assert back.labels == ours.labels
        unspaced = ["".join("_" if c.isspace() else c for c in token) for token in ours.tokens]
        assert list(back.tokens) == [token or "_" for token in unspaced]


def test_one_text_under_two_ids_lies_in_one_split(records, tmp_path):
    original = next(record for record in records if split_of(record.doc_id) == "train")
    other_id = next(record.doc_id for record in records if split_of(record.doc_id) == "test")
    copy = replace(original, doc_id=other_id, user_id="another")
    edited = replace(copy, tokens=("A", *copy.tokens[1:]))
    folder = bundle_of([original, copy, edited], tmp_path / "bundle")
    lines = [len((folder / f"{split}.jsonl").read_text().splitlines()) for split in SPLITS]
    assert lines == [3, 0, 0]
    assert f"| {other_id} | train |" in (folder / "README.md").read_text().replace("\\", "")
