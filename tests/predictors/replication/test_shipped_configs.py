from importlib import import_module

import pytest

from predictors.replication.study import Study

LCP = 'folds = 2\n[systems.a]\nkind = "features"\n'


@pytest.mark.parametrize("paper", ["davoodi", "lcp", "contexts"])
def test_a_paper_has_its_own_config_and_a_smaller_one(paper, tmp_path):
    parse = import_module(f"predictors.replication.{paper}.run").parse_config
    full, small = (
        Study(paper, name, tmp_path, tmp_path, None, print).read_config(parse)[-1]
        for name in ("paper", "two-cores")
    )
    assert full and small and full != small


@pytest.mark.parametrize(
    ("paper", "config", "cause"),
    [
        ("lcp", LCP + "tres = 5", "[systems.a]: This model has no setting called 'tres'"),
        ("lcp", LCP.replace("features", "bert"), "kind must be one of baseline"),
        ("lcp", LCP, "There is no lcp_single_train.tsv in"),
        ("davoodi", "trees = 5\n[[grid]]\nwindows = [7]", "windows must list some of 0, 1"),
        ("contexts", 'folds = 2\nmain = "b"\n[systems.a]\nkind = "length"', "no system called 'b'"),
    ],
)
def test_a_mistake_is_named_before_any_work(run, tmp_path, paper, config, cause):
    (tmp_path / "config.toml").write_text(config)
    options = ["--data", tmp_path, "--out", tmp_path / "out", "--config", tmp_path / "config.toml"]
    status, _, err = run("replicate", paper, *options)
    assert status == 1
    assert cause in err
