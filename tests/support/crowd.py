"""Learners who keep clicking on real servers, and send each click again as the page does."""

import random
import re
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlencode

import psycopg

from readassist.runtime.home import socket_folder
from tests.runtime.probing import eventually
from tests.support.log import PASSWORD

TOKEN = "c" * 32


class Browser:
    """Each request goes to any of the ports, as through a load balancer."""

    def __init__(self, ports, name, **answers):
        self.ports, self.session = ports, ""
        form = {"username": name, "password": PASSWORD, "cefr_self": "B1", "under_16": False}
        assert self.ask("/sign-up/", form | answers)[0] == 302

    def ask(self, path, form=None, **headers):
        """The status and the text, or None and nothing when there is no answer."""
        headers |= {"Cookie": f"sessionid={self.session}; csrftoken={TOKEN}", "X-CSRFToken": TOKEN}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(HTTPConnection("127.0.0.1", random.choice(self.ports), timeout=20)) as server:
            try:
                server.request("POST" if form else "GET", path, form and urlencode(form), headers)
                response = server.getresponse()
                text = response.read().decode(errors="replace")
            except (OSError, HTTPException):
                return None, ""
        cookies = " ".join(response.headers.get_all("Set-Cookie", []))
        self.session = next(iter(re.findall(r"sessionid=(\w+)", cookies)), self.session)
        return response.status, text


class Crowd:
    def __init__(self, ports, size=4):
        self.browsers = [Browser(ports, f"clicker{number}") for number in range(size)]
        self.sent, self.acknowledged, self.failures = set(), set(), []
        self._stopping, self._threads = threading.Event(), ThreadPoolExecutor(size)

    def __enter__(self):
        self._running = [self._threads.submit(self._read, each) for each in self.browsers]
        self.gets_through()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._stopping.set()
        for each in self._running:
            each.result()

    def gets_through(self):
        before = len(self.acknowledged)
        assert eventually(lambda: len(self.acknowledged) > before + 20, 120), self.failures[-5:]

    def check_log(self, sql):
        """Every acknowledged click is there once, and nothing that was not sent."""
        rows = sql(
            """SELECT client_id FROM reading_event JOIN accounts_user u ON u.id = learner_id
            WHERE kind = 'lookup' AND username LIKE 'clicker%%'"""
        )
        stored = [each for (each,) in rows]
        assert len(stored) == len(set(stored))
        assert self.acknowledged <= set(stored) <= self.sent

    def _read(self, browser):
        while page := self._until_answered(browser, f"/articles/{random.randint(1, 12)}/"):
            address = re.findall(r'data-reading="(.+?)"', page)[0] + "lookup"
            for start in random.sample(re.findall(r'data-i="(\d+)"', page), 30):
                self.sent.add(click := uuid.uuid4())
                form = {"id": click, "highlights": "on", "start": start}
                if not self._until_answered(browser, address, form):
                    return
                self.acknowledged.add(click)
                time.sleep(0.03)

    def _until_answered(self, browser, path, form=None):
        while not self._stopping.is_set():
            status, text = browser.ask(path, form)
            if status == 200:
                return text
            assert status is None or status >= 500, f"{path} answered {status}"
            self.failures.append(status)
            time.sleep(0.1)
        return None


def queries_on(site):
    """A function that runs one statement on the site's database."""
    address = site.env.get("DATABASE_URL") or (
        f"host={socket_folder(site.home)} dbname=postgres user=readassist"
    )

    def sql(statement, *values):
        with psycopg.connect(address, autocommit=True) as session:
            return session.execute(statement, values).fetchall()

    return sql


def write_articles(path, name, count):
    rows = (f"{name} {n},The council curbed {name} exports on day {n} of it." for n in range(count))
    path.write_text("\n".join(["title,text", *rows]))
    return path


UNSCORED = """SELECT count(*) FROM library_articleversion v WHERE NOT EXISTS (
    SELECT FROM scoring_scores JOIN scoring_modelversion m ON m.id = model_id
    WHERE is_active AND version_id = v.id)"""
