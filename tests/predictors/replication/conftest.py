import json

import pytest


@pytest.fixture
def replicate(run, tmp_path):
    """Run a paper with a config's text, and return its results and its page."""

    def run_paper(paper, data, config, *options, out="out"):
        (tmp_path / "config.toml").write_text(config)
        arguments = ["--data", data, "--out", tmp_path / out, "--config", tmp_path / "config.toml"]
        status, page, err = run("replicate", paper, *arguments, *options)
        assert status == 0, err
        return json.loads((tmp_path / out / "results.json").read_text()), page

    return run_paper
