import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.complexity import COMPLEXITY
from predictors.contexts import CONTEXTS
from predictors.errors import InputError
from predictors.ml.training import folds_by
from predictors.replication.lcp import members
from predictors.senses import SENSES

WITHOUT_TORCH = """
import sys
sys.modules["torch"] = None
from predictors.complexity import COMPLEXITY
from predictors.contexts import CONTEXTS
from predictors.errors import EncoderUnavailable
from predictors.senses import SENSES
for task in (COMPLEXITY, CONTEXTS, SENSES):
    task.load("light")
    try:
        task.load("default")
    except EncoderUnavailable as error:
        print(task.name, error)
"""


@pytest.mark.parametrize("task", [COMPLEXITY, CONTEXTS, SENSES], ids=lambda task: task.name)
def test_a_shipped_model_is_small_and_its_card_rebuilds_it(task):
    for name, folder in task.shipped.items():
        assert sum(path.stat().st_size for path in folder.iterdir()) < 2_000_000
        command = f"fit {task.name} {task.manifest(name)['kind']}"
        assert command in (folder.parent / "MODEL_CARD.md").read_text()


@pytest.mark.slow
def test_without_torch_the_light_models_load_and_the_others_say_what_to_install():
    found = subprocess.run([sys.executable, "-c", WITHOUT_TORCH], capture_output=True, text=True)
    lines = found.stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["contexts", "senses"], found.stderr
    assert all("[neural]" in line and "light model" in line for line in lines)


def test_a_folder_for_another_task_or_release_is_refused(tmp_path):
    COMPLEXITY.save("features", COMPLEXITY.load("light"), tmp_path / "m", {})
    with pytest.raises(InputError, match="not a senses model"):
        SENSES.load(tmp_path / "m")
    with pytest.raises(InputError, match="no part of a senses model"):
        SENSES.save("counts", SENSES.load("light"), tmp_path / "m", {})
    manifest = tmp_path / "m" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"features_version": 0}))
    with pytest.raises(InputError, match="another release"):
        COMPLEXITY.load(tmp_path / "m")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from("abcdefgh"), max_size=30), st.integers(2, 4))
def test_a_group_is_in_one_fold_whatever_the_order(more, count):
    groups = [*"abcd", *more]
    folds = folds_by(groups, count, "groups")
    assert set(folds) == set(range(count))
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert folds_by(groups[::-1], count, "groups").tolist() == folds[::-1].tolist()


@pytest.mark.slow
def test_the_gaussian_process_agrees_with_scikit_learn():
    from sklearn.kernel_ridge import KernelRidge

    random = np.random.default_rng(0)
    block, targets = random.normal(size=(60, 4)), random.normal(size=40)
    train, wanted = np.arange(40), np.arange(40, 60)
    ours = members.posterior_mean(
        members.gaussian_kernel([(2.0, block)]), train, targets, wanted, 0.3
    )
    points = members.standardised(block)
    ridge = KernelRidge(alpha=0.3, kernel="rbf", gamma=0.5)
    theirs = ridge.fit(points[train], targets - targets.mean()).predict(points[wanted])
    assert ours == pytest.approx(theirs + targets.mean(), abs=1e-4)
