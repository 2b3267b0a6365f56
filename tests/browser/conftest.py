import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, chromium_path
from tests.support.crowd import queries_on
from tests.support.log import BODY, TITLE
from tests.support.site import Site
from tests.support.tools import missing

# A busy machine is slow, and a wait ends as soon as it is met.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        missing("Chromium (set CHROMIUM if it is not on PATH)")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """The real `serve`, with one imported article beside the samples."""
    path = tmp_path_factory.mktemp("articles") / "port.txt"
    path.write_text(f"{TITLE}\n\n{BODY}")
    with Site() as site:
        assert site.run("import_articles", path).stdout == "1 imported, 0 skipped, 0 failed\n"
        yield site


@pytest.fixture
def sql(site):
    return queries_on(site)


@pytest.fixture
def new_page(browser, site):
    """Makes pages, and fails a test in which one has a script error or calls another site."""
    contexts, problems = [], []

    def make(width=1280, height=800, **options):
        viewport = {"width": width, "height": height}
        contexts.append(browser.new_context(base_url=site.url, viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda m: "Content Security" in m.text and problems.append(m.text))
        page.on("request", lambda r: r.url.startswith(site.url) or problems.append(r.url))
        return page

    yield make
    for context in contexts:
        context.close()
    assert problems == []


@pytest.fixture
def export(site, tmp_path):
    def run(*options):
        result = site.run("export_dlu", "--out", tmp_path / "log.jsonl", *options)
        assert result.returncode == 0, result.stderr
        return [json.loads(line) for line in (tmp_path / "log.jsonl").read_bytes().splitlines()]

    return run
