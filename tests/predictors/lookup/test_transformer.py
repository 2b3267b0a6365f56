import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from predictors.__main__ import main
from predictors.errors import InputError
from predictors.learner.cohorts import Cohort, Cohorts
from predictors.lookup import DEFAULT_FOLDER, load_model, score_records, train_model
from predictors.ml.backbones import has_bf16
from tests.predictors import tiny_backbones
from tests.predictors.simulated import document_of, simulate, write_records

pytestmark = pytest.mark.slow

QUICK = {"epochs": 12, "learning_rate": 1e-2, "least_speakers": 2}
TEXT = ("the", "river", "table")


def readings(groups):
    """Each group has two learners, and looks up one of two words."""
    first = simulate(learners=1, readings=1, texts=1, length=2)[0]
    labels = {"river": (-100, 1, 0), "table": (-100, 0, 1)}
    base = replace(first, tokens=TEXT, document=document_of(TEXT), extra={})
    return [
        replace(base, user_id=f"{l1}{level}{n % 2}", l1=l1, cefr_self=level, labels=labels[word])
        for l1, level, word in groups
        for n in range(6)
    ]


BY_LANGUAGE = readings([("es", "B1", "river"), ("zh", "B2", "table")])


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    return tiny_backbones.llama(tmp_path_factory.mktemp("llama"))


def hardest(model, cohort):
    return TEXT[1 + model.logits([document_of(TEXT)], [cohort])[0][1:].argmax()]


@pytest.mark.parametrize(
    ("backbone", "loss"), [(tiny_backbones.llama, "bce"), (tiny_backbones.longformer, "roc_star")]
)
def test_it_learns_from_the_first_language_and_survives_saving(backbone, loss, tmp_path):
    settings = QUICK | {"loss": loss, "window": 32, "epochs": 30}
    model = train_model("transformer", BY_LANGUAGE, encoder=backbone(tmp_path), settings=settings)
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    assert {path.suffix for path in (tmp_path / "model").iterdir()} == {".json", ".safetensors"}
    assert [hardest(loaded, Cohort("B", l1)) for l1 in ("es", "zh")] == ["river", "table"]
    assert (loaded.scorer.encoder.window, model.metadata["metrics"]["train"]["auc"]) == (32, 1)
    np.testing.assert_allclose(*(score_records(m, BY_LANGUAGE) for m in (model, loaded)), atol=1e-6)


def test_rare_languages_merge_and_an_unseen_unknown_is_the_average_learner(llama):
    rare = [replace(each, l1="cy", user_id="one") for each in readings([("cy", "C1", "river")])]
    model = train_model("transformer", BY_LANGUAGE + rare, encoder=llama, settings=QUICK)
    assert model.cohorts == Cohorts(("B", "C"), ("es", "zh"))
    stranger, nobody = model.logits([document_of(TEXT)] * 2, [Cohort("A", "cy"), Cohort()])
    np.testing.assert_allclose(stranger, nobody, atol=1e-6)
    encoder = model.scorer.encoder
    numbers = encoder.tokenizer.convert_tokens_to_ids(["<cefr=unknown>", "<cefr=B>", "<cefr=C>"])
    unknown, b, c = encoder.network.get_input_embeddings().weight[numbers]
    torch.testing.assert_close(unknown, (2 * b + c) / 3)


def test_transfer_keeps_what_was_learned_and_adds_tokens(llama, tmp_path):
    train_model("transformer", BY_LANGUAGE, encoder=llama, settings=QUICK).save(tmp_path)
    more = BY_LANGUAGE + readings([("ar", "A1", "table")])
    barely = QUICK | {"most_steps": 1, "learning_rate": 1e-9}
    model = train_model("transformer", more, init_from=tmp_path, settings=barely)
    assert model.cohorts == Cohorts(("A", "B"), ("ar", "es", "zh"))
    earlier = score_records(load_model(tmp_path), BY_LANGUAGE)
    np.testing.assert_allclose(score_records(model, BY_LANGUAGE), earlier, atol=1e-5)
    assert "<l1=ar>" in model.scorer.encoder.tokenizer.get_added_vocab()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"init_from": DEFAULT_FOLDER}, "which has no encoder"),
        ({"init_from": DEFAULT_FOLDER / "absent"}, "There is no model"),
        ({"init_from": DEFAULT_FOLDER.parent}, "is not a model"),
        ({"init_from": DEFAULT_FOLDER, "encoder": "x"}, "brings its own encoder"),
        ({"settings": {"window": 3}}, "window must be"),
        ({"settings": {"batch": 0}}, "batch must be above 0"),
        ({"settings": {"loss": "hinge"}}, "bce or roc_star"),
    ],
)
def test_bad_options_name_the_remedy(options, message):
    with pytest.raises(InputError, match=message):
        train_model("transformer", [], **options)


def test_the_command_clears_away_checkpoints(llama, tmp_path, capsys):
    (tmp_path / "m.checkpoints").mkdir()
    (tmp_path / "m.checkpoints" / f"fine-tuning-{'0' * 32}.safetensors").touch()
    log = write_records(tmp_path / "log.jsonl", BY_LANGUAGE)
    command = ["train", "transformer", f"--train={log}", f"--out={tmp_path}/m"]
    assert main([*command, f"--encoder={llama}"]) == 0
    assert {path.name for path in tmp_path.iterdir()} == {"log.jsonl", "m"}
    assert main([*command, f"--checkpoints={tmp_path}/m/inside"]) == 1
    assert "Put --checkpoints outside it" in capsys.readouterr().err


# The launcher behind `accelerate launch`, set to fork so that torch is imported only once.
TWO_PROCESSES = """
import sys
from torch.distributed.launcher import LaunchConfig, elastic_launch
import predictors.ml.fine_tuning
from predictors.__main__ import main
where = {"rdzv_backend": "c10d", "rdzv_endpoint": "127.0.0.1:0", "local_addr": "127.0.0.1"}
config = LaunchConfig(1, 1, 2, run_id="test", start_method="fork", max_restarts=0, **where)
sys.exit(max(elastic_launch(config, main)(sys.argv[1:]).values()))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_two_processes_train_as_one_does_with_twice_the_batch(llama, tmp_path):
    """Five windows, so that one process has nothing to do in each epoch's short batch."""
    records = readings([(l1, "B1", "river" if l1 < "f" else "table") for l1 in "abxyz"])
    log = write_records(tmp_path / "log.jsonl", records)
    dev = write_records(tmp_path / "dev.jsonl", simulate(learners=2, texts=2, length=40))
    settings = QUICK | {"epochs": 3, "learning_rate": 1e-3, "loss": "roc_star", "batch": 2}
    launch = [sys.executable, "-c", TWO_PROCESSES, "train", "transformer"]
    launch += [f"--train={log}", f"--dev={dev}", f"--out={tmp_path}/m", f"--encoder={llama}"]
    launch += [f"--set={name}={value}" for name, value in settings.items()]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(launch, env=environment, capture_output=True, text=True, timeout=180)
    assert done.returncode == 0, done.stderr
    assert (done.stderr.count("Saved the model"), done.stdout.count("AUC")) == (1, 1)

    two = load_model(tmp_path / "m")
    one = train_model("transformer", records, encoder=llama, settings=settings | {"batch": 4})
    assert (two.metadata["parameters"]["devices"], two.metadata["parameters"]["steps"]) == (2, 6)
    tolerance = 2e-2 if has_bf16(torch.device("cpu")) or torch.cuda.is_available() else 1e-5
    np.testing.assert_allclose(*(score_records(m, records) for m in (one, two)), atol=tolerance)
