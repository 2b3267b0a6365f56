import json
import shutil

import pytest

from predictors.corpora.bundle.tally import split_of
from predictors.errors import InputError
from readassist.training.models import Dataset
from readassist.training.snapshot import dataset_records, take_snapshot
from tests.predictors.bundles import bundle_of, readings

pytestmark = pytest.mark.django_db


@pytest.fixture
def bundle(tmp_path):
    return bundle_of(readings(), tmp_path / "bundle")


def part(split):
    return [record for record in readings() if split_of(record.doc_id) == split]


def test_a_bundle_imports_without_its_dev_and_test_unless_asked(command, bundle):
    zipped = shutil.make_archive(bundle, "zip", bundle)
    _, out, _ = command("import_dlu", zipped, "--dataset", "theirs")
    assert "to train on: train. Left out (--split): dev, test." in out
    assert list(dataset_records("theirs")) == part("train")

    _, out, _ = command("import_dlu", bundle, "--dataset", "theirs", "--split", "test")
    assert "to train on: test." in out
    assert list(dataset_records("theirs")) == part("train") + part("test")

    _, out, _ = command("import_dlu", bundle / "train.parquet", "--dataset", "theirs")
    assert out == f"0 readings imported into theirs, {len(part('train'))} already there\n"


def test_a_refused_import_leaves_nothing(command, bundle):
    with pytest.raises(InputError, match="is one file"):
        command("import_dlu", bundle / "test.jsonl", "--dataset", "set", "--split", "train")
    (bundle / "test.txt").write_text("")
    with pytest.raises(InputError, match="checksum"):
        command("import_dlu", bundle, "--dataset", "set")
    assert not Dataset.objects.exists()


def test_field_maps_other_names(command, tmp_path):
    path = tmp_path / "release.jsonl"
    path.write_text(json.dumps({"user_id": 1, "doc_id": 2, "words": ["a"], "clicked": [1]}))
    with pytest.raises(InputError, match=r"Fields found: 'user_id', 'doc_id', 'words', 'clicked'"):
        command("import_dlu", path, "--dataset", "set")
    options = ["--field", "tokens=words", "--field", "labels=clicked", "--field", "order="]
    command("import_dlu", path, "--dataset", "set", *options)
    [record] = dataset_records("set")
    assert (record.user_id, record.order, record.tokens, record.labels) == ("1", 0, ("a",), (1,))


def test_two_line_readings_are_trained_on_but_never_judged_on(command, bundle):
    count = len(part("train"))
    _, out, _ = command("import_dlu", bundle / "train.txt", "--dataset", "set")
    assert f"{count} readings name no learner" in out
    _, out, _ = command("import_dlu", bundle / "train.txt", "--dataset", "set")
    assert f"{count} already there" in out
    taken = take_snapshot(None)
    assert sorted(r.labels for r in taken.train) == sorted(r.labels for r in part("train"))
    assert taken.held_back == []


def test_a_two_line_copy_of_a_held_back_reading_is_not_trained_on(command, bundle):
    for name in ("train.jsonl", "train.txt"):
        command("import_dlu", bundle / name, "--dataset", name)
    taken = take_snapshot(None)
    copies = {(r.tokens, r.labels) for r in taken.train if not r.names_learner}
    assert copies and taken.held_back
    assert not copies & {(r.tokens, r.labels) for r in taken.held_back}


def test_imported_readings_are_evidence_by_the_sites_own_rules(command, tmp_path):
    reading = {"user_id": "a", "doc_id": "d", "tokens": ["curb", "boon"], "labels": [1, 1]}
    lines = [reading | {"order": 0, "known": [1]}, reading | {"order": 1, "too_fast": True}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    command("import_dlu", tmp_path / "a.jsonl", "--dataset", "set")
    taken = take_snapshot(None)
    assert [record.labels for record in taken.train + taken.held_back] == [(1, 0)]
    assert [record.labels for record in dataset_records("set")] == [(1, 1), (1, 1)]
