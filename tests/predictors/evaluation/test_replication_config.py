"""Mistakes in a config or its data are refused before any training."""

import pytest

from predictors.replication.dlu.config import DEFAULT, read_config
from predictors.replication.dlu.systems import make_plan
from tests.predictors.simulated import relabelled, simulate, write_records

GOOD = 'systems.good = { kind = "toy" }\n'


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data" / "learner-judgements"
    folder.mkdir(parents=True)
    for seed, name in enumerate(("train", "dev")):
        write_records(folder / f"{name}.jsonl", simulate(learners=2, texts=4, seed=seed))
    return folder


@pytest.fixture
def refusal(toy, run, data, tmp_path):
    def message(config, *options):
        path = tmp_path / "config.toml"
        path.write_text(config)
        status, _, error = run(
            "replicate",
            "dlu",
            "--data",
            data,
            "--out",
            tmp_path / "out",
            "--config",
            path,
            *options,
        )
        assert (status, toy.started, (tmp_path / "out").exists()) == (1, [], False)
        return error

    return message


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("systems.b = { kind = toy }", "not valid TOML"),
        ("sistems = 1", "no key called 'sistems'"),
        ('systems.b = "toy"', "system b: Write it as a table"),
        ('systems."../b".kind = "toy"', "a folder's too"),
        ("systems.b = {}", "kind is missing"),
        ('systems.b.kind = "forest"', "no kind of model called 'forest'"),
        ('systems.b = { kind = "toy", error = 1 }', "no key called 'error'"),
        ('systems.b = { kind = "toy", settings.eror = 1 }', "no setting called 'eror'"),
        ('systems.b = { kind = "toy", most_readings = "3" }', "must be a whole number"),
        ('systems.b = { kind = "toy", most_readings = 0 }', "1 or more"),
        ('systems.b = { kind = "toy", trials = 3 }', "belongs to a search"),
        ('systems.b = { kind = "toy", data = "cwi" }', "train.jsonl. A data folder has"),
        ('systems.b = { kind = "transformer", search = "dul" }', "no space called 'dul'"),
        ('systems.b = { kind = "transformer", init_from = "b" }', "a system above it"),
        ('systems.b = { kind = "transformer", init_from = "good" }', "good has none"),
        ('comparisons = [{ first = "good", second = "b" }]', "comparison 1: There is no system"),
        ('comparisons = [{ first = "good", second = "good" }]', "Name two systems"),
        (
            'systems.b.kind = "toy"\ncomparisons = [{first = "good", second = "b", metrics = [2]}]',
            "metrics must list",
        ),
    ],
)
def test_a_mistake_in_the_config(refusal, mistake, message):
    assert message in refusal(GOOD + mistake)


def test_a_mistake_in_the_options_or_the_data(refusal, data, tmp_path):
    assert "no system called 'god'" in refusal(GOOD, "--only", "god")
    assert "Give --norms" in refusal(GOOD, "--norms", tmp_path / "nowhere")
    assert "Name paper, two-cores or" in refusal(GOOD, "--config", "papre")
    assert "Name a new or empty folder" in refusal(GOOD, "--out", data)
    write_records(data / "test.jsonl", [relabelled(each, 0) for each in simulate(learners=1)])
    assert "test.jsonl has no token labelled 1" in refusal(GOOD)


def test_the_default_config_finds_its_data_and_norms_in_a_larger_folder(data):
    (data.parent / "norms").mkdir()
    plan = make_plan(read_config(DEFAULT), data.parent, None)
    assert (plan.data[""].folder, plan.norms) == (data, data.parent / "norms")


def test_the_papers_config_has_its_tests_and_its_selections_lie_in_its_spaces():
    selected, searched = read_config("paper"), read_config("paper", search_again=True)
    assert sum(len(comparison.metrics) for comparison in selected.comparisons) == 18
    spaces = {name: each.space for name, each in searched.systems.items() if each.space}
    assert len(spaces) == 20
    for name, space in spaces.items():
        system = selected.systems[name]
        assert system.space is None and system.recipe.settings.keys() == {"loss", *space}
        for setting, (low, high, step, _) in space.items():
            value = system.recipe.settings[setting]
            assert low <= value <= high and (not step or (value - low) % step == 0)
