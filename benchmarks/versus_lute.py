"""Throughput against Lute, with 30 clients on one article: python benchmarks/versus_lute.py

Each of our opens begins a new reading for another learner, who has taken the placement check and
has 30 readings behind them. Each of our clicks is committed. Exits with 1 under a target.
"""

import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

if not __package__:
    sys.path[0] = str(Path(__file__).resolve().parents[1])

from benchmarks.harness.copying import copy_learner
from benchmarks.harness.learners import seasoned_learner, sessions_of
from benchmarks.harness.sites import attach, python_with, wait_for_aids
from benchmarks.harness.visitor import Visitor, click_form
from tests.support.site import Site, free_port, is_listening

LUTE = "lute3==3.10.*"
CLIENTS, SECONDS, ROUNDS, WORDS = 30, 8, 3, 580
# A learner opens the article once, so our round of opens also ends after its share of these.
LEARNERS = 3000
TARGETS = {"open_ratio": 30, "click_ratio": 10}
SAMPLES = Path(__file__).resolve().parents[1] / "readassist/library/samples"

# Makes one request, or says that there are none left to make.
Action = Callable[[], bool]


def article_text() -> str:
    """The first words of the longest model-written samples."""
    texts = sorted((path.read_text("utf-8") for path in SAMPLES.glob("*.txt")), key=len)
    bodies = "\n\n".join(text.split("\n\n", 1)[1].strip() for text in texts[:-3:-1])
    return "".join(re.findall(r"\S+\s*", bodies)[:WORDS]).strip()


def throughput(clients: list[Action], seconds: float) -> tuple[float, int]:
    """Requests a second, and in all. Those under way at the end are waited for, and counted."""
    start = time.perf_counter()

    def work(action: Action) -> int:
        done = 0
        while time.perf_counter() < start + seconds and action():
            done += 1
        return done

    with ThreadPoolExecutor(len(clients)) as threads:
        total = sum(threads.map(work, clients))
    return total / (time.perf_counter() - start), total


class Lute:
    def __init__(self, port: int, text: str) -> None:
        self.port = port
        english = re.findall(r'value="(\d+)">English<', self.fetch("/book/new")[1])[0]
        form = {"language_id": english, "title": "News", "text": text, "split_by": "paragraphs"}
        address, _ = self.fetch("/book/new", form | {"threshold_page_tokens": 1500})
        self.book = address.split("/")[2]
        page = self.fetch(f"/read/start_reading/{self.book}/1")[1]
        self.words = re.findall(r'data-wid="(\d+)"', page)
        assert abs(len(self.words) - WORDS) < WORDS / 10, "Lute must show the text on one page."

    def fetch(
        self, path: str, form: dict[str, Any] | None = None, over: HTTPConnection | None = None
    ) -> tuple[str, str]:
        connection = over or HTTPConnection("127.0.0.1", self.port)
        headers = {"Content-Type": "application/x-www-form-urlencoded"} if form else {}
        connection.request("POST" if form else "GET", path, urlencode(form or {}) or None, headers)
        response = connection.getresponse()
        if response.status != (302 if form else 200):
            raise RuntimeError(f"Lute answered {path} with {response.status}")
        return response.headers["Location"], response.read().decode()

    def opener(self) -> Action:
        over = HTTPConnection("127.0.0.1", self.port)
        paths = f"/read/{self.book}/page/1", f"/read/start_reading/{self.book}/1"
        return lambda: all(self.fetch(path, over=over)[1] for path in paths)

    def clicker(self) -> Action:
        over, draw = HTTPConnection("127.0.0.1", self.port), random.Random()
        return lambda: bool(self.fetch(f"/read/edit_term/{draw.choice(self.words)}", over=over)[1])


class Ours:
    def __init__(self, site: Site, text: str) -> None:
        attach(site)
        from readassist.accounts.models import User
        from readassist.library.adding import Draft, add_article
        from readassist.library.models import Article, Visibility

        samples = list(Article.objects.all())
        self.article = add_article(Draft("News", text), None, Visibility.PUBLIC)
        assert self.article
        self.port, self.address = site.port, f"/articles/{self.article.pk}/"
        wait_for_aids()
        seasoned_learner("learner", samples, random.Random(0))
        copy_learner(User.objects.get(), LEARNERS)
        self.sessions = sessions_of(list(User.objects.all()))
        self.share: list[str] = []

    def set_aside(self, learners: int) -> None:
        self.share = [self.sessions.pop() for _ in range(learners)]

    def opener(self) -> Action:
        visitor = Visitor(self.port, "")

        def open_as_the_next_learner() -> bool:
            try:
                visitor.become(self.share.pop())
            except IndexError:
                return False
            assert 'class="highlight"' in visitor.fetch(self.address, [])
            return True

        return open_as_the_next_learner

    def clicker(self) -> Action:
        visitor, draw = Visitor(self.port, self.sessions.pop()), random.Random()
        page = visitor.fetch(self.address, [])
        address = re.findall(r'data-reading="(.+?)"', page)[0] + "lookup"
        words = re.findall(r'data-i="(\d+)"', page)
        return lambda: bool(visitor.fetch(address, [], click_form(draw.choice(words))))

    def check_stored(self, opens: int, clicks: int) -> None:
        from django.db import connection

        from readassist.reading.models import Event

        assert self.article
        assert self.article.readings.count() == opens + CLIENTS * (ROUNDS + 1)
        assert Event.objects.lookups().filter(reading__article=self.article).count() == clicks
        with connection.cursor() as cursor:
            cursor.execute("SELECT current_setting('fsync'), current_setting('synchronous_commit')")
            assert cursor.fetchone() == ("on", "on")


@contextmanager
def running_lute(folder: Path) -> Iterator[int]:
    python, port = python_with(LUTE, folder / "venv"), free_port()
    (folder / "config.yml").write_text(f"ENV: prod\nDBNAME: lute.db\nDATAPATH: {folder / 'data'}\n")
    command = [str(python), "-m", "lute.main", "--local", "--port", str(port)]
    log = folder / "output"  # Lute warns whenever two clients open a page together.
    with (
        log.open("w") as out,
        subprocess.Popen(command, cwd=folder, stdout=out, stderr=out) as server,
    ):
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    raise RuntimeError(f"Lute did not start: {log.read_text()}")
                time.sleep(0.2)
            yield port
        finally:
            server.terminate()


def measure(ours: Ours, lute: Lute) -> dict[str, float]:
    """The two take turns, so that a machine's changing speed meets both. Round 0 warms them up."""
    rates: dict[str, list[float]] = {}
    totals = dict.fromkeys(("our_opens", "our_clicks", "lute_opens", "lute_clicks"), 0)
    makers = (ours.opener, ours.clicker, lute.opener, lute.clicker)
    for number in range(ROUNDS + 1):
        ours.set_aside((LEARNERS - 300) // ROUNDS if number else 100)
        for name, make in zip(totals, makers, strict=True):
            clients = [make() for _ in range(CLIENTS)]
            rate, done = throughput(clients, SECONDS if number else 2)
            totals[name] += done
            if number:
                rates.setdefault(name, []).append(rate)
                print(f"Round {number}: {name} {rate:.1f} a second", flush=True)
    ours.check_stored(totals["our_opens"], totals["our_clicks"])
    medians = {name: statistics.median(each) for name, each in rates.items()}
    return {f"{name}_a_second": round(rate, 1) for name, rate in medians.items()} | {
        "open_ratio": round(medians["our_opens"] / medians["lute_opens"], 1),
        "click_ratio": round(medians["our_clicks"] / medians["lute_clicks"], 1),
    }


def main() -> None:
    text = article_text()
    with tempfile.TemporaryDirectory() as folder, running_lute(Path(folder)) as port:
        lute = Lute(port, text)
        with Site() as site:
            result = measure(Ours(site, text), lute)
    print(json.dumps(result))
    sys.exit(any(result[name] < least for name, least in TARGETS.items()))


if __name__ == "__main__":
    main()
