import json

import pytest

from tests.predictors.simulated import relabelled, simulate, write_records

pytestmark = pytest.mark.slow


@pytest.fixture
def records():
    return simulate(learners=8, texts=6, length=30)


@pytest.fixture
def log(tmp_path, records):
    return write_records(tmp_path / "log.jsonl", records)


def test_train_saves_a_model_that_evaluates_as_it_reported(run, log, tmp_path):
    dev = write_records(tmp_path / "dev.jsonl", simulate(learners=4, texts=4, length=30, seed=1))
    status, table, progress = run(
        "train", "words", "--train", log, "--dev", dev, "--out", tmp_path / "m"
    )
    assert (status, "Fitting trees" in progress) == (0, True)
    assert set(table.splitlines()) <= set(run("evaluate", tmp_path / "m", dev)[1].splitlines())


def test_train_refuses_a_used_folder_before_it_starts(run, log, tmp_path):
    status, _, message = run("train", "words", "--train", log, "--out", tmp_path)
    assert status == 1
    assert message.startswith("error:") and "holds log.jsonl" in message


def test_train_refuses_an_encoder_that_would_be_ignored(run, log, tmp_path):
    _, _, message = run("train", "words", "--train", log, "--out", tmp_path / "m", "--encoder", "x")
    assert "words takes no --encoder" in message


def test_predict_prints_each_record_with_a_score_a_token(run, log, records):
    _, out, _ = run("predict", "default", log)
    for line, record in zip(out.splitlines(), records, strict=True):
        fields = json.loads(line)
        scores = fields.pop("scores")
        assert fields == record.to_json()
        assert len(scores) == len(record.tokens) and all(0 < score < 1 for score in scores)


def test_history_supplies_earlier_readings(run, log, records, tmp_path):
    last = write_records(tmp_path / "last.jsonl", records[-1:])
    in_full = run("predict", "default", log)[1].splitlines()[-1]
    assert run("predict", "default", last, "--history", log)[1].strip() == in_full
    assert run("predict", "default", last)[1].strip() != in_full


def test_evaluate_prints_the_papers_table_or_json(run, log):
    bands = json.loads(run("evaluate", "frequency", log, "--json")[1])["bands"]
    rows = [line.split() for line in run("evaluate", "frequency", log)[1].splitlines()[:6]]
    assert [row[0] for row in rows] == ["band", "A", "B", "C", "unk", "All"]
    assert rows[0][1:5] == ["F1", "F2", "aF2", "AUC"]
    assert rows[4][1:5] == ["-"] * 4
    names = ("f1", "f2", "adaptive_f2", "auc")
    assert rows[5][1:5] == [f"{100 * bands['All'][name]:.1f}" for name in names]


def test_evaluate_refuses_one_class(run, records, tmp_path):
    path = write_records(tmp_path / "none.jsonl", [relabelled(each, 0) for each in records])
    status, out, message = run("evaluate", "default", path)
    assert (status, out) == (1, "")
    assert "no token labelled 1" in message


def test_a_bad_line_stops_predict_before_any_output(run, log, records):
    log.write_text(log.read_text() + "{oops\n")
    status, out, message = run("predict", "default", log)
    assert (status, out) == (1, "")
    assert f"line {len(records) + 1}: bad JSON" in message


def test_train_refuses_a_dev_file_with_one_class_before_it_starts(run, log, records, tmp_path):
    dev = write_records(tmp_path / "none.jsonl", [relabelled(each, 0) for each in records])
    _, _, message = run("train", "words", "--train", log, "--dev", dev, "--out", tmp_path / "m")
    assert message.startswith("error:") and "no token labelled 1" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--set", "gamma=0.5"], "gamma has no effect without loss=roc_star"),
        (["--set", "loss=roc_star", "--set", "pos_weight=9"], "no effect without loss=bce"),
        (["--encoder", "./typo"], "There is no folder ./typo"),
    ],
)
def test_train_names_a_mistaken_option(run, log, tmp_path, options, cause):
    _, _, message = run("train", "transformer", "--train", log, "--out", tmp_path / "m", *options)
    assert cause in message
