import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from predictors.lookup import EncoderUnavailable
from predictors.ml.metrics import calibration
from predictors.replication.dlu import page as plots
from tests.predictors import tiny_backbones
from tests.predictors.chat_server import allowed_server, completion
from tests.predictors.simulated import simulate, write_records

pytestmark = pytest.mark.slow

TWO_TOYS = """
comparisons = [{ first = "sharp", second = "blunt" }]
systems.sharp = { kind = "toy" }
systems.blunt = { kind = "toy", settings = { error = 4 } }
"""


def write_set(folder, name, seed, **changes):
    folder.mkdir(exist_ok=True, parents=True)
    records = simulate(learners=8, readings=2, texts=4, length=30, seed=seed)
    return write_records(folder / f"{name}.jsonl", [replace(each, **changes) for each in records])


@pytest.fixture
def data(tmp_path):
    for seed, name in enumerate(("train", "dev")):
        write_set(tmp_path / "data", name, seed)
    return tmp_path / "data"


@pytest.fixture
def replicate(run, data, tmp_path, monkeypatch):
    def run_config(config, *options, draw=False):
        out, path = tmp_path / "out", tmp_path / "config.toml"
        path.write_text(config)
        with monkeypatch.context() as patch:
            if not draw:  # which is most of a run's time
                patch.setattr(plots, "draw_plots", lambda *arguments: {})
            command = ["replicate", "dlu", "--data", data, "--out", out, "--config", path]
            status, _, log = run(*command, *options)
        results = json.loads((out / "results.json").read_text())
        sets = {(each["data"], each["name"]): each for each in results["sets"]}
        page = (out / "results.md").read_text()
        return SimpleNamespace(
            status=status, log=log, page=page, out=out, **results | {"sets": sets}
        )

    return run_config


def test_the_results_agree_with_evaluate_and_compare(toy, replicate, run, data):
    result = replicate(TWO_TOYS, draw=True)
    sharp, blunt = (result.out / "systems" / name / "model" for name in ("sharp", "blunt"))
    dev, row = data / "dev.jsonl", result.sets["", "dev"]["systems"]["sharp"]
    whole = json.loads(run("evaluate", sharp, dev, "--json")[1])
    single = json.loads(run("evaluate", sharp, dev, "--json", "--one-user-per-document")[1])
    assert (result.status, row["bands"], row["stages"]) == (0, whole["bands"], whole["stages"])
    assert row["one_user_per_document"] == single["bands"] != whole["bands"]
    [comparison] = result.sets["", "dev"]["comparisons"]
    assert (
        comparison["tests"] == json.loads(run("compare", sharp, blunt, dev, "--json")[1])["tests"]
    )

    header, _, first, _ = (
        [cell.strip() for cell in line.split("|")]
        for line in result.page.split("\n\n")[4].split("\n")
    )
    assert first[header.index("B aF2")] == f"{100 * whole['bands']['B']['adaptive_f2']:.1f}"
    for path in ("plots/dev-roc.png", "plots/dev-calibration.png"):
        assert f"({path})" in result.page and (result.out / path).read_bytes().startswith(
            b"\x89PNG"
        )


def test_only_changed_work_is_done_again(toy, replicate, data):
    def work(config=TWO_TOYS, *options):
        log = replicate(config, *options).log
        return log.count(": Training toy"), log.count(": Scoring")

    first = replicate(TWO_TOYS)
    assert work() == (0, 0) and replicate(TWO_TOYS).sets == first.sets
    assert work(TWO_TOYS.replace("error = 4", "error = 4.0, rounds = 1")) == (0, 0)
    assert work(TWO_TOYS.replace("error = 4", "error = 3")) == (1, 1) == work()
    write_set(data, "Test", seed=2)
    assert work() == (0, 2)
    write_set(data, "dev", seed=3)
    assert work() == (0, 4)  # Dev is history for test.
    write_set(data, "train", seed=4)
    assert work() == (2, 4)
    (data / "norms").mkdir()
    assert work() == (2, 4) and toy.started[-1].norms == data / "norms"
    (data / "norms" / "ratings.tsv").write_text("changed")
    assert work() == (2, 4)


def test_only_reports_finished_systems_but_never_stale_ones(toy, replicate, data):
    result = replicate(TWO_TOYS, "--only", "blunt")
    assert (result.status, result.systems["sharp"]["status"]) == (0, "not run")
    both = replicate(TWO_TOYS, "--only", "sharp").sets["", "dev"]
    assert (list(both["systems"]), len(toy.started)) == (["sharp", "blunt"], 2)
    write_set(data, "train", seed=4)
    assert list(replicate(TWO_TOYS, "--only", "sharp").sets["", "dev"]["systems"]) == ["sharp"]


@pytest.mark.parametrize("fault", [EncoderUnavailable, RuntimeError])
def test_a_system_that_cannot_run_is_named_and_the_others_finish(toy, replicate, fault):
    toy.faults[1] = fault("No <b>model</b> | here")
    result = replicate(TWO_TOYS + 'systems.vote = { kind = "ensemble" }')
    assert (result.status, list(result.sets["", "dev"]["systems"])) == (1, ["blunt"])
    assert "No <b>model</b> | here" in result.systems["sharp"]["cause"]
    assert "--norms" in result.systems["vote"]["cause"] and "\nvote: " in result.log
    assert r"No \<b\>model\</b\> \| here" in result.page
    assert (replicate(TWO_TOYS).status, len(toy.started)) == (0, 3)


def test_a_search_is_blind_to_test_and_can_be_lengthened(toy, replicate, data):
    config = 'systems.tuned = { kind = "toy", search.error = { low = -4, high = 4 }, trials = 2 }'
    alone = replicate(config)
    assert "Searches chose on this set" in alone.page
    assert alone.systems["tuned"]["search"]["best"]["auc"] == pytest.approx(
        alone.sets["", "dev"]["systems"]["tuned"]["bands"]["All"]["auc"]
    )
    write_set(data, "test", seed=2)
    assert replicate(config).systems == alone.systems
    assert replicate(config.replace("= 2", "= 3")).systems["tuned"]["search"]["trials"] == 3
    assert len(toy.started) == 3


def test_a_sampled_prompted_system_is_marked_and_its_invalid_answers_counted(
    toy, replicate, request
):
    server = allowed_server(request)
    server.reply = lambda question: completion("Certainly!")
    fields = f'encoder = "mock", settings.endpoint = "{server.address}", most_readings = 3'
    result = replicate(
        TWO_TOYS.replace('second = "blunt"', 'second = "asked"')
        + f'systems.asked = {{ kind = "prompted", {fields} }}'
    )
    dev = result.sets["", "dev"]
    asked, sharp = dev["systems"]["asked"], dev["systems"]["sharp"]
    assert asked["counts"]["invalid_json"] == asked["counts"]["prompts"] > 0
    assert asked["bands"]["All"]["adaptive_f2"] is None
    assert sharp["shared_readings"]["tokens"] == dev["comparisons"][0]["tokens"] == 90
    assert "asked (3 readings)" in result.page and "invalid json" in result.page


def test_transfer_starts_from_the_parents_weights_and_follows_its_changes(replicate, data):
    """The child barely trains and has the same dev readings, so it must score as its parent."""
    for name, seed in {"train": 5, "dev": 1}.items():
        write_set(data / "cwi", name, seed, extra={"genre": "News"})
    config = f"""
        optional_data = ["sep"]
        [systems.parent]
        kind = "transformer"
        encoder = '{tiny_backbones.bert(data / "bert")}'
        settings = {{ most_steps = 2, learning_rate = 0.01 }}
        [systems.child]
        kind = "transformer"
        init_from = "parent"
        data = "cwi"
        settings = {{ most_steps = 1, learning_rate = 1e-12 }}
        [systems.absent]
        kind = "frequency"
        data = "sep"
    """
    aucs = []
    for each in (config, config.replace("0.01", "0.1")):
        result = replicate(each, "--only", "child")
        parent, child = result.sets["", "dev"]["systems"], result.sets["cwi", "dev"]["systems"]
        aucs.append(parent["parent"]["bands"]["All"]["auc"])
        assert child["child"]["genres"]["News"]["auc"] == pytest.approx(aucs[-1], abs=1e-3)
    assert abs(aucs[0] - aucs[1]) > 0.01 and "News Acc." in result.page
    result = replicate(config.replace(str(data / "bert"), str(data / "cwi")))
    statuses = [system["status"] for system in result.systems.values()]
    assert (result.status, statuses) == (1, ["failed", "failed", "not run"])


def test_without_self_reports_a_learner_with_no_estimate_is_unknown(toy, replicate):
    bands = replicate("self_reports = false" + TWO_TOYS).sets["", "dev"]["systems"]["sharp"][
        "bands"
    ]
    assert bands["unk"] == bands["All"]


def test_a_set_that_repeats_train_says_so(toy, replicate, data):
    write_set(data, "everything", seed=0)
    assert replicate(TWO_TOYS).page.count("Train also holds 16 of these readings") == 1


def test_the_calibration_plot_leaves_out_nearly_empty_bins():
    scores = np.array([0.03] * 40 + [0.6] * 20 + [0.9])
    predicted, observed, _ = np.transpose(calibration(np.arange(61) >= 50, scores))
    assert (predicted, observed) == (pytest.approx([0.03, 0.6]), pytest.approx([0, 0.5]))


def test_a_test_set_with_training_readings_is_refused_before_training(toy, run, data, tmp_path):
    write_set(data, "test", seed=0)
    (config := tmp_path / "config.toml").write_text(TWO_TOYS)
    out = tmp_path / "out"
    status, _, message = run("replicate", "dlu", "--data", data, "--out", out, "--config", config)
    assert (status, toy.started) == (1, [])
    assert "16 of the readings" in message and "in the training file too" in message
