"""Working on a running site's database, and installing the programs that measure it."""

import os
import subprocess
import time
import venv
from pathlib import Path

import django

from tests.support.site import Site


def attach(site: Site) -> None:
    """Make this process's Django use the site's data. It works once."""
    os.environ.clear()
    os.environ.update(site.env, DJANGO_SETTINGS_MODULE="readassist.settings")
    django.setup()


def wait_for_aids() -> None:
    from readassist.annotations import toolkit
    from readassist.annotations.pipeline import pending

    while pending(toolkit.recipe_of(toolkit.wanted_sources())).exists():
        time.sleep(1)


def python_with(requirement: str, folder: Path) -> Path:
    """An interpreter in a new virtual environment that has this package."""
    venv.create(folder, with_pip=True)
    python = folder / "bin/python"
    installing = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*map(str, installing), requirement], stdout=subprocess.DEVNULL, check=True)
    return python
