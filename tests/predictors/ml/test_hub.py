"""Pretrained models behind a firewall that accepts connections and never answers."""

import os
import shutil
import subprocess
import sys

import pytest
from huggingface_hub import constants

from predictors.ml import hub
from predictors.ml.settings import SMALL_ENCODER
from tests.predictors.stalled_hub import stalled_hub

pytestmark = pytest.mark.slow

XML = """<corpus><text id="t"><sentence id="s"><wf lemma="the" pos="DET">The</wf>
<instance id="i" lemma="bank" pos="NOUN">bank</instance></sentence></text></corpus>"""
# Any time limit runs out as soon as the hub stalls, which it shows by making the file STALLED.
IMPATIENT = """
import os, sys
from multiprocessing.pool import ApplyResult
from predictors.__main__ import main
def get(result, timeout=None, real=ApplyResult.get):
    while not (result.ready() or os.path.exists(os.environ["STALLED"])):
        result.wait(0.01)
    return real(result, timeout and 0)
ApplyResult.get = get
sys.exit(main())
"""


@pytest.fixture
def senses(tmp_path):
    (tmp_path / "a.xml").write_text(XML)

    def run(**env):
        env["STALLED"] = str(tmp_path / "stalled")
        command = [sys.executable, "-c", IMPATIENT, "senses", tmp_path / "a.xml"]
        return subprocess.run(
            command, env=os.environ | env, capture_output=True, text=True, timeout=150
        )

    return run


def test_a_cached_encoder_is_used_without_a_request(senses):
    assert hub.locate(SMALL_ENCODER).name == hub.PINNED[SMALL_ENCODER]
    with stalled_hub() as (env, asked):
        result = senses(**env)
    assert (result.stdout.startswith("i bank%"), asked) == (True, []), result.stderr


@pytest.mark.parametrize("files", [None, ["config.json", "model.safetensors", "tokenizer.json"]])
def test_a_download_gives_up_at_any_stage(senses, tmp_path, files):
    with stalled_hub(files, (tmp_path / "stalled").touch) as (env, asked):
        result = senses(**env, HF_HUB_CACHE=str(tmp_path / "cache"))
    assert (result.returncode, "did not answer in time" in result.stderr) == (1, True)
    assert "Traceback" not in result.stderr
    assert hub.PINNED[SMALL_ENCODER] in asked[-1]
    assert ("/resolve/" in asked[-1]) == bool(files)


def test_another_revision_or_half_a_download_is_not_taken(tmp_path, monkeypatch):
    real = hub.locate(SMALL_ENCODER)
    repository = tmp_path / real.parents[1].name
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    newer = shutil.copytree(real, repository / "snapshots" / ("f" * 40))
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(newer.name)
    assert hub.on_this_machine(SMALL_ENCODER) is None
    pinned = newer.rename(newer.with_name(real.name))
    assert hub.on_this_machine(SMALL_ENCODER) == pinned
    (pinned / "model.safetensors").unlink()
    assert hub.on_this_machine(SMALL_ENCODER) is None
