"""A small Wikinews dump, and a server's part in a download that can be resumed."""

import bz2
import zlib

from tests.library.documents import dump, wiki_page
from tests.support.feeds import story


def news(subject, day):
    text = (
        f"{{{{date|March {day}, 2019}}}}[[File:A.jpg|thumb|A caption.]]\n{story(subject)}\n"
        "==Sources==\n* A paper\n{{publish}}[[Category:Health]]"
    )
    return wiki_page(subject.title(), text)


def archive(*more):
    draft = wiki_page("Draft", "{{date|March 9, 2019}}{{develop}}Not yet.")
    return bz2.compress(dump(news("road", 2), news("port", 3), draft, news("bridge", 1), *more))


class File:
    """Each of `cuts` ends one answer after that many bytes."""

    def __init__(self, content, *cuts, validator="ETag", checks_range=True):
        self.content, self.cuts = content, list(cuts)
        self.validator, self.checks_range, self.statuses = validator, checks_range, []

    def __call__(self, request):
        asked, size, checksum = request.headers, len(self.content), zlib.crc32(self.content)
        version = f'"{checksum}"'
        if self.validator != "ETag":
            version = f"Mon, 01 Jan {1000 + checksum % 1000} 00:00:00 GMT"
        headers = {self.validator: version} if self.validator else {}
        status, body = 200, self.content
        if version in (asked["If-None-Match"], asked["If-Modified-Since"]):
            status, body = 304, b""
        elif asked["Range"] and (asked["If-Range"] == version or not self.checks_range):
            start = int(asked["Range"].removeprefix("bytes=").removesuffix("-"))
            status, body = 206 if start < size else 416, self.content[start:]
            headers["Content_Range"] = f"bytes {start}-{size - 1}/{size}"
        self.statuses.append(status)
        sent = body[: self.cuts.pop(0)] if self.cuts else body
        request.answer(sent, "application/x-bzip2", status, Content_Length=len(body), **headers)
