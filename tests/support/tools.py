"""Programs that some tests need."""

import os

import pytest


def missing(tool):
    """Skip the test on a contributor's machine. In CI, which installs every tool, fail it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")
