"""A large download that goes on from where it broke off."""

import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path

from predictors.errors import InputError
from readassist.library.importers.fetching import Interrupted, Refused, may_pass, streaming
from readassist.library.importers.limits import MAX_DUMP_BYTES

TRIES = 5
_SECONDS_PER_TRY = 60 * 60
_LONGEST_PAUSE = 15 * 60
_RANGE = re.compile(r"bytes (\d+)-\d+/(\d+)")


@dataclass
class _Record:
    """What is known of the bytes on disk. The validator names their version on the server."""

    url: str
    validator: str = ""
    size: int = 0
    is_whole: bool = False
    not_before: float = 0


class Download:
    def __init__(self, url: str, path: Path) -> None:
        self.path, self._record_path = path, path.with_suffix(".json")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        try:
            self._record = _Record(**json.loads(self._record_path.read_text()))
        except (FileNotFoundError, ValueError):
            self._record = _Record(url)
        if self._record.url != url:
            self._record = _Record(url)

    def run(self, report: Callable[[int, int], None], pause: Callable[[float], None]) -> None:
        """Download the file, going on from any part that is there.

        `report` gets the bytes so far and in all, and `pause` must wait that many seconds.
        """
        for tries in range(1, TRIES + 1):
            self._stay_away(pause)
            try:
                self._try(report)
                return
            except InputError as error:
                if isinstance(error, Refused) and error.retry_after is not None:
                    self._record.not_before = time.time() + error.retry_after.total_seconds()
                    self._save()
                if tries == TRIES or not may_pass(error):
                    raise InputError(f"{self._record.url}: {error}") from error
            if self._record.not_before < time.time():
                pause(2 ** (tries - 1))

    def discard(self) -> None:
        self._record = _Record(self._record.url)
        self._save()
        self.path.write_bytes(b"")

    def _stay_away(self, pause: Callable[[float], None]) -> None:
        seconds = self._record.not_before - time.time()
        if seconds > _LONGEST_PAUSE:
            until = datetime.fromtimestamp(self._record.not_before, UTC)
            raise InputError(f"the server asks not to be tried before {until:%Y-%m-%d %H:%M} UTC")
        if seconds > 0:
            pause(seconds)

    def _try(self, report: Callable[[int, int], None]) -> None:
        held = self.path.stat().st_size if self._record.validator else 0
        try:
            with streaming(
                self._record.url,
                most_bytes=MAX_DUMP_BYTES,
                seconds=_SECONDS_PER_TRY,
                headers=self._request_headers(held),
            ) as stream:
                if stream.status == HTTPStatus.NOT_MODIFIED:
                    return
                if stream.status == HTTPStatus.PARTIAL_CONTENT:
                    self._check_continues(stream.headers, held)
                else:
                    self._start_over(stream.headers)
                with self.path.open("ab") as file:
                    for chunk in stream.chunks:
                        file.write(chunk)
                        report(file.tell(), self._record.size)
        except Refused as error:
            if error.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                raise
            self.discard()
            raise Interrupted("the server could not resume the download") from error
        if self.path.stat().st_size < self._record.size:
            raise Interrupted("the server sent only a part of the file")
        self._record.size, self._record.is_whole = self.path.stat().st_size, True
        self._save()

    def _request_headers(self, held: int) -> dict[str, str]:
        # A range counts bytes as they are sent, so they must be sent as they are stored.
        headers, validator = {"Accept-Encoding": "identity"}, self._record.validator
        if held and self._record.is_whole and held == self._record.size:
            headers["If-None-Match" if validator[0] == '"' else "If-Modified-Since"] = validator
        elif held:
            headers |= {"Range": f"bytes={held}-", "If-Range": validator}
        return headers

    def _check_continues(self, headers: Mapping[str, str], held: int) -> None:
        """Some servers ignore If-Range, and would add a new file's end to the old one's start."""
        match = _RANGE.fullmatch(headers.get("Content-Range", ""))
        is_same_file = _validator(headers) in ("", self._record.validator)
        fits = match and int(match[1]) == held and self._record.size in (0, int(match[2]))
        if not (match and fits and is_same_file) or int(match[2]) > MAX_DUMP_BYTES:
            self.discard()
            raise Interrupted("the server could not resume the download")
        self._record.size = int(match[2])

    def _start_over(self, headers: Mapping[str, str]) -> None:
        self.discard()
        if "Content-Encoding" not in headers:
            length = headers.get("Content-Length", "")
            self._record.size = int(length) if length.isdecimal() else 0
            self._record.validator = _validator(headers)
            self._save()

    def _save(self) -> None:
        self._record_path.write_text(json.dumps(asdict(self._record)))


def _validator(headers: Mapping[str, str]) -> str:
    """A weak tag, `W/"…"`, does not promise the same bytes."""
    tag = headers.get("ETag", "")
    return tag if tag.startswith('"') else headers.get("Last-Modified", "")
