"""The Sources page, with the real workers and a server that this test starts."""

import re
import threading

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.archive import File, archive
from tests.support.browser import sign_up
from tests.support.feeds import rss, teaser
from tests.support.site import Site
from tests.support.web import serving

# The worker starts a process, at the lowest priority.
SLOW = {"timeout": 180_000}


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def site(browser, server):
    own = {"READASSIST_PRIVATE_HOSTS": server.host, "READASSIST_WIKINEWS_URL": f"{server.url}/dump"}
    with Site(env=own) as site:
        yield site


def test_feeds_and_the_archive_reach_the_library_through_a_restart(site, server, new_page, sql):
    page = new_page()
    sign_up(page, "head")
    sql("UPDATE accounts_user SET role = 'administrator' RETURNING id")
    page.goto("/site/sources/")
    file, release = File(archive(), 200), threading.Event()

    def stall(request):
        file(request)
        release.wait(300)

    server.route("/dump", stall)
    page.get_by_label("How many").fill("2")
    page.get_by_role("button", name="Import from Wikinews").click()
    expect(page.get_by_text("Downloading the archive")).to_be_visible(**SLOW)

    # The download hangs, and holds up nothing else.
    for url in (server.page("/feed", rss(teaser(server, "school"))), f"{server.url}/gone"):
        page.get_by_label("The address of").fill(url)
        page.get_by_role("button", name="Follow this feed").click()
    expect(page.get_by_text("1 article so far")).to_be_visible(**SLOW)
    expect(page.get_by_text("answered 404 Not Found")).to_be_visible(**SLOW)
    expect(page.get_by_text(re.compile(r"200\sbytes of"))).to_be_visible()
    assert Axe().run(page).violations_count == 0

    site.stop()
    release.set()
    site.start()
    expect(page.get_by_text("2 imported, 0 skipped, 0 failed")).to_be_visible(**SLOW)
    assert file.statuses == [200, 206]
    page.get_by_role("button", name="Remove").first.click()
    expect(page.get_by_text("Town News")).to_have_count(0)
    page.goto("/")
    for title in ("News of the school", "Port", "Road"):
        expect(page.get_by_role("link", name=title, exact=True).first).to_be_visible()
    assert "Traceback" not in site.output
