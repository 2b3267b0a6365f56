import json

import pytest

from predictors.errors import InputError
from predictors.evaluation import search as searching
from predictors.evaluation.recipes import Range, Recipe, make_space
from predictors.evaluation.report import summarise
from predictors.evaluation.search import BEST, best_trial, propose, search_settings
from predictors.evaluation.workspace import claim
from predictors.lookup import EncoderUnavailable, load_model
from tests.predictors import tiny_backbones
from tests.predictors.simulated import simulate, write_records

pytestmark = pytest.mark.slow

SPACE = {"error": Range(-4.0, 4.0)}


@pytest.fixture(scope="module")
def data():
    return [simulate(learners=4, readings=2, texts=4, length=30, seed=seed) for seed in (0, 1)]


def dev_auc(folder, data):
    return summarise(load_model(folder / BEST), data[1])["bands"]["All"]["auc"]


def test_it_closes_in_on_the_best_settings_and_keeps_that_model(toy, data, tmp_path):
    trials = search_settings(Recipe("toy"), SPACE, *data, tmp_path)
    errors = [abs(trial.settings["error"]) for trial in trials]
    assert len(trials) == 20 and sum(errors[10:]) < sum(errors[:10])
    assert dev_auc(tmp_path, data) == best_trial(trials).auc == max(t.auc for t in trials)
    assert {path.name for path in tmp_path.iterdir()} == {".search", "search.json", BEST}


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), EncoderUnavailable("No connection.")])
def test_an_interrupted_trial_is_neither_counted_nor_lost(toy, data, tmp_path, fault):
    toy.faults[12] = fault
    with pytest.raises(type(fault)):
        search_settings(Recipe("toy"), SPACE, *data, tmp_path / "broken", 13)
    resumed = search_settings(Recipe("toy"), SPACE, *data, tmp_path / "broken", 13)
    interrupted, repeated = toy.started[11:13]
    assert len(toy.started) == 14
    assert interrupted.settings == repeated.settings
    assert interrupted.checkpoints == repeated.checkpoints
    assert resumed == search_settings(Recipe("toy"), SPACE, *data, tmp_path / "whole", 13)


def test_a_kill_after_logging_the_best_trial_keeps_its_model(toy, data, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(searching, "_settle", lambda folder, scratch: None)
        [trial] = search_settings(Recipe("toy"), SPACE, *data, tmp_path, 1)
    assert search_settings(Recipe("toy"), SPACE, *data, tmp_path, 1) == [trial]
    assert (len(toy.started), dev_auc(tmp_path, data)) == (1, trial.auc)


def test_other_trials_are_not_mixed_in(toy, data, tmp_path):
    train, dev = data
    search_settings(Recipe("toy"), SPACE, train, dev, tmp_path, 1)
    for changed, arguments in {
        "space": (Recipe("toy"), {"error": Range(0.0, 1.0)}, train, dev),
        "settings": (Recipe("toy", {"rounds": 2}), SPACE, train, dev),
        "train": (Recipe("toy"), SPACE, train[1:], dev),
        "dev": (Recipe("toy"), SPACE, train, dev[1:]),
    }.items():
        with pytest.raises(InputError, match=f"with other {changed},"):
            search_settings(*arguments, tmp_path, 2)


def test_two_searches_cannot_share_a_folder(toy, data, tmp_path):
    with claim(tmp_path, "search"), pytest.raises(InputError, match="Another search is using"):
        search_settings(Recipe("toy"), SPACE, *data, tmp_path, 1)


@pytest.mark.parametrize(
    ("name", "batch"), [("dlu", (4, 14)), ("cwi", (8, 80)), ("sep", (4, 44))], ids=str
)
def test_the_papers_spaces_depend_on_the_loss(name, batch):
    bce, roc = (make_space(name, Recipe("transformer", {"loss": x})) for x in ("bce", "roc_star"))
    assert (bce.keys() - roc.keys(), roc.keys() - bce.keys()) == (
        {"pos_weight"},
        {"gamma", "sample_size"},
    )
    assert bce["batch"] == (4 * batch[0], 4 * batch[1], 8, False)
    drawn = propose(roc, [])
    assert drawn["sample_size"] % 100 == drawn["batch"] % 8 == 0
    assert "epochs" not in make_space(name, Recipe("transformer", {"epochs": 1}))


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ("dlu", "give your own ranges"),
        ({}, "nothing to search"),
        ({"eror": {"low": 0, "high": 1}}, "It has error, rounds"),
        ({"error": [0, 1]}, "Write it as a table"),
        ({"error": {"low": 0}}, "high is missing"),
        ({"error": {"low": 1, "high": 0}}, "low must be under high"),
        ({"error": {"low": 0, "high": 1, "log": True}}, "above zero"),
        ({"rounds": {"low": 1, "high": 2.5}}, "whole numbers"),
    ],
)
def test_a_bad_space_is_refused(toy, ranges, message):
    with pytest.raises(InputError, match=message):
        make_space(ranges, Recipe("toy"))


def test_whole_ends_do_not_make_a_decimal_setting_whole(toy):
    assert 0 < propose(make_space({"error": {"low": 0, "high": 1}}, Recipe("toy")), [])["error"] < 1


def test_the_command_tunes_a_transformer_and_counts_divergence(run, data, tmp_path):
    train, dev = (write_records(tmp_path / f"{at}.jsonl", each) for at, each in enumerate(data))
    backbone = tiny_backbones.bert(tmp_path / "bert")
    command = ["search", "transformer", "--train", train, "--dev", dev, "--encoder", backbone]
    command += ["--set", "most_steps=3", "--trials", 2, "--out"]
    status, table, _ = run(*command, tmp_path / "out", "--set", "loss=roc_star")
    assert status == 0 and "gamma=" in table and "pos_weight" not in table
    assert f"{100 * dev_auc(tmp_path / 'out', data):.1f}" in table

    (tmp_path / "wild.toml").write_text("learning_rate = { low = 1e30, high = 1e32 }")
    status, _, message = run(*command, tmp_path / "wild", "--space", tmp_path / "wild.toml")
    trials = json.loads((tmp_path / "wild" / "search.json").read_text())["trials"]
    assert (status, [trial["auc"] for trial in trials]) == (1, [None, None])
    assert "diverged in every trial" in message
