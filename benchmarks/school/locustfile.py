"""A learner who clicks every 10 seconds and opens another article every 3 minutes."""

import json
import os
import random
import re
import time
import uuid
from pathlib import Path
from typing import Any

from locust import FastHttpUser, task

CLICK_SECONDS, ARTICLE_SECONDS, REPORT_SECONDS = 10, 180, 4
PLAN = json.loads(Path(os.environ["SCHOOL_PLAN"]).read_text())
TOKEN = "b" * 32


class Learner(FastHttpUser):
    def on_start(self) -> None:
        cookie = f"sessionid={PLAN['sessions'].pop()}; csrftoken={TOKEN}"
        self.headers = {"Cookie": cookie, "X-CSRFToken": TOKEN, "Accept-Encoding": "gzip"}
        time.sleep(random.random())  # Locust starts a second's arrivals at one instant.
        self.open()
        self.next_article = time.monotonic() + random.uniform(0, ARTICLE_SECONDS)
        self.next_click = time.monotonic() + random.uniform(0, CLICK_SECONDS)

    @task
    def read(self) -> None:
        time.sleep(max(0, self.next_click - time.monotonic()))
        self.next_click += CLICK_SECONDS
        if time.monotonic() > self.next_article:
            self.next_article += ARTICLE_SECONDS
            if PLAN["whole_page"]:
                self.post("finish", "finish")
                self.get(self.reading, "finished")
                self.get("/", "library")
            self.open()
        panel = self.post("lookup", "click", start=random.choice(self.words))
        if PLAN["whole_page"]:
            for address in re.findall(r'hx-get="(.+?)"', panel):
                self.get(address, "cloud")
            time.sleep(random.uniform(0, REPORT_SECONDS))
            self.post("seen", "progress", paragraphs="0 1")

    def open(self) -> None:
        page = self.get(f"/articles/{random.choice(PLAN['articles'])}/", "open")
        self.reading = re.findall(r'data-reading="(.+?)"', page)[0]
        # Short words are seldom looked up, and have little to show.
        self.words = re.findall(r'data-i="(\d+)"[^>]*>\w{5}', page)

    def get(self, path: str, name: str) -> str:
        return str(self.client.get(path, name=name, headers=self.headers).text or "")

    def post(self, path: str, name: str, **values: Any) -> str:
        form = {"id": uuid.uuid4().hex, "highlights": "on", **values}
        options = {"name": name, "headers": dict(self.headers), "allow_redirects": False}
        return str(self.client.post(self.reading + path, data=form, **options).text or "")
