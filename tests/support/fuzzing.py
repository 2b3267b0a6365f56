"""Each of our parsers, with a good input for it that is then damaged.

A parser may return something or raise `InputError`. Anything else is a bug.
"""

import io
import json
import tempfile
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from predictors.corpora.dlu import read_records
from predictors.errors import InputError
from predictors.text import analyse
from predictors.text.dialogue import analyse_dialogue, is_dialogue
from readassist.classrooms.formats.roster import read_roster
from readassist.dictionary import glosses, loading
from readassist.downloads import Sheet, write_xlsx
from readassist.library.importers.drafts import parse_date
from readassist.library.importers.feeds import read_feed
from readassist.library.importers.files import read_articles
from readassist.vocabulary.word_lists import read_list
from tests.library import documents
from tests.support.feeds import rss

# What means something in one of the formats, and what tends to break code.
PIECES = [
    *"\0\t\n\r\x0c\x1b\x1e\x85\xa0\xad\u0301\u200b\u2028\u202e\ufeff\uffff\ud800²½٣İßǆ😀",
    *"\"'\\,;:|=#*-_.%&<>()[]{}/@`~ ",
    *["\n\n", "\r\n", '""', "''", "'''", "{{", "}}", "[[", "]]", "==", "{|", "|}", "<!--", "-->"],
    *["&#0;", "&#xD800;", "&#1114112;", "&amp;", "<![CDATA[", "]]>", "<ref>", "<br>", "</p>"],
    *["http://[", "http://a:b/", "//", "%00", "\\u0000", "\\ud800", "_xD800_", "_x0000_", "---\n"],
    *["0", "-1", "0000", "99999", "1e999", "NaN", "null", "true", "[]", "{}", "9" * 5000],
    *["n't", "'s", "A: ", "\nB:", "...", "x" * 300, "charset=utf-7", 'encoding="idna"', "=A1"],
    *["+2AA-", "+AAA-", "\\0", "{{w|", "<div>", "> "],
]
PROSE = "The mayor didn't say that the people of the town would have to wait for the U.S. ships."


def damaged(text: str) -> st.SearchStrategy[str]:
    """A few stretches of the text are each replaced by something, perhaps many times over."""
    piece = st.sampled_from(PIECES) | st.text(max_size=3)
    lengths, repeats = st.sampled_from([0, 0, 1, 2, 5, 30]), st.sampled_from([1, 1, 1, 2, 3, 120])
    edit = st.tuples(st.sampled_from(range(len(text) + 1)), lengths, piece, repeats)

    def apply(edits: list[tuple[int, int, str, int]]) -> str:
        result = text
        for start, length, new, times in sorted(edits, reverse=True):
            result = result[:start] + (new * times)[:6000] + result[start + length :]
        return result

    return st.lists(edit, min_size=1, max_size=6).map(apply)


class Parser(NamedTuple):
    """`read` gives all the text that the site would go on to use."""

    good: str
    read: Callable[[str], list[str]]


def fuzz(name: str, examples: int, random_seed: int = 0) -> None:
    good, read = PARSERS[name]
    assert read(good), "The undamaged input must be accepted."

    @seed(random_seed)
    @settings(
        max_examples=examples, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @given(damaged(good))
    def check(text: str) -> None:
        try:
            results = read(text)
        except InputError as refusal:
            results = [str(refusal)]
        for each in results:
            assert b"\0" not in each.encode(), f"PostgreSQL could not store {each[:200]!r}."

    check()


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _posted(text: str) -> str:
    """As Django decodes it."""
    return _bytes(text).decode(errors="replace")


def _stored(drafts) -> list[str]:
    return [text for d in drafts for text in (d.title, d.body, d.source, d.licence, d.url)]


def _articles(name: str, pack=_bytes):
    def read(text):
        found = [each.content for each in read_articles(name, pack(text))]
        if drafts := [each for each in found if not isinstance(each, InputError)]:
            return _stored(drafts)
        raise found[0]

    return read


def _inside(name: str, archive: bytes, part: str, read) -> Parser:
    """One part of a zip file is damaged, since damage to the whole stops at its checksums."""
    with ZipFile(io.BytesIO(archive)) as opened:
        parts = {each: opened.read(each) for each in opened.namelist()}
    return Parser(
        parts[part].decode(),
        read(name, lambda text: documents.zipped(parts | {part: _bytes(text)})),
    )


def _feed(text):
    feed = read_feed(_bytes(text), "https://news.example.org/feed")
    return [feed.title, *_stored(entry.draft for entry in feed.entries)]


def _roster(name: str, pack=_bytes):
    def read(text):
        roster = read_roster(name, pack(text))
        return [*roster.notes, *(cell for pupil in roster.pupils for cell in pupil)]

    return read


def _dlu(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "readings").write_bytes(_bytes(text))
        return [token for record in read_records(path) for token in record.tokens]


def _wiktionary(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "entries").write_bytes(_bytes(text))
        rows = list(loading._rows(path))
    return [each for row in rows for each in (row.key, row.text, row.senses()[0].definition)]


def _bundle(checksums):
    files = {"train.jsonl": _LINE.encode(), "SHA256SUMS": _bytes(checksums)}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return [token for record in read_records(Path(folder)) for token in record.tokens]


def _glosses(text):
    found = glosses.parse(_posted(text), "file")
    return [found.credit, *(word for words in found.words.values() for word in words)]


def _dialogue(text):
    return [str(is_dialogue(text)), analyse_dialogue(text, "At the port").text]


_WIKITEXT = (
    "{{date|March 1, 2024}}[[File:a.jpg|thumb|A ship]]\n"
    f"{PROSE} ''It'''s {{{{w|Lagos|the port}}}}, {{{{convert|3|to|4|km}}}}&nbsp;[[w:Sea|away]].\n"
    "== More ==\n* [https://example.org One]<ref>x</ref>\n{{quote|We wait.}}\n"
    "== Sources ==\n{{publish}}[[Category:Health]]"
)
_PAGE = (
    '<html><head><meta charset="utf-8"><title>Port</title>'
    '<link rel="canonical" href="https://example.org/a"></head>'
    f"<body><article><h1>Port</h1><p>{PROSE}</p><ul><li>{PROSE}</li></ul></article></body></html>"
)
_ITEM = (
    "<item><title>Port</title><link>https://news.example.org/a</link><guid>1</guid>"
    "<category>Health</category><pubDate>Fri, 01 Mar 2024 23:30:00 -0500</pubDate>"
    f"<content:encoded><![CDATA[<p>{PROSE}</p>]]></content:encoded></item>"
)
_READING = {
    "user_id": "u",
    "doc_id": "d",
    "order": 0,
    "l1": "es",
    "cefr": "B1",
    "tokens": ["A", "boon", "."],
    "labels": [0, 1, -100],
}
_LINE = json.dumps(_READING) + "\n"
_ENTRY = {"word": "boon", "pos": "noun", "senses": [{"glosses": ["A help."], "tags": ["rare"]}]}
_ROSTER = [["Name", "Level", "First language"], ["Zoë Li", "B1", "Spanish"], ["Ali", "a2", "ar"]]
_WORKBOOK = write_xlsx([Sheet("7B", _ROSTER[0], _ROSTER[1:])])
_BOOK = documents.epub([f"<h1>Port</h1><p>{PROSE}</p>"])
_LETTER = documents.docx(
    documents.word_paragraph("Port", "Titel") + documents.word_paragraph(PROSE)
)

PARSERS = {
    "plain": Parser(f"Port closes\n\n1 March 2024\n\n{PROSE}\n{PROSE}", _articles("a.txt")),
    "markdown": Parser(
        f'---\ntitle: "Port"\ndate: 2024-03-01\n---\n# Port\n\n{PROSE}\n\n- *One* [two](a)\n',
        _articles("a.md"),
    ),
    "html": Parser(_PAGE, _articles("a.html")),
    "html in UTF-7": Parser(_PAGE.replace("utf-8", "utf-7"), _articles("a.html")),
    "table": Parser(
        f'title,text,date,url,level\nPort,"{PROSE}",2024-03-01,https://example.org/a,B1\n',
        _articles("a.csv"),
    ),
    "docx": _inside("a.docx", _LETTER, "word/document.xml", _articles),
    "epub": _inside("a.epub", _BOOK, "OPS/book.opf", _articles),
    "epub chapter": _inside("a.epub", _BOOK, "OPS/text/part 0.xhtml", _articles),
    "pdf": Parser(
        documents.printed("Port", size=20, top=730) + documents.printed(PROSE[:50], PROSE[50:]),
        _articles("a.pdf", lambda page: documents.pdf(_posted(page))),
    ),
    "dump": Parser(
        documents.dump(documents.wiki_page("Port", PROSE + "{{publish}}")).decode(),
        _articles("a.xml"),
    ),
    "wikitext": Parser(
        _WIKITEXT,
        _articles("a.xml", lambda text: documents.dump(documents.wiki_page("Port", _posted(text)))),
    ),
    "feed": Parser(rss(_ITEM, extra="<copyright>CC BY 4.0</copyright>"), _feed),
    "roster": Parser("\n".join(map(",".join, _ROSTER)), _roster("a.csv")),
    "workbook": _inside("a.xlsx", _WORKBOOK, "xl/worksheets/sheet1.xml", _roster),
    "word table": Parser(
        'word,pos,translation,note\nboon,noun,"ayuda, don",\'=1\ncurb,v,frenar,\n',
        lambda text: [cell for row in read_list(_bytes(text)).rows for cell in row],
    ),
    "word list": Parser(
        "My words\n1. boon - ayuda\n- curb (v)\nonerous\n",
        lambda text: [cell for row in read_list(_bytes(text)).rows for cell in row],
    ),
    "date": Parser("Fri, 21st March 2024 10:30", lambda text: [str(parse_date(text, None))]),
    "dlu": Parser(_LINE, _dlu),
    "bundle": Parser(f"{sha256(_LINE.encode()).hexdigest()}  train.jsonl\n", _bundle),
    "wiktionary": Parser(json.dumps(_ENTRY) + "\n", _wiktionary),
    "dlu in two lines": Parser("Text A boon . ...\nLabels 0 1 -100 ...\n", _dlu),
    "glosses": Parser("# Wiktionary\tspa\turl\tCC BY\n02084071-n\tspa:lemma\tperro\n", _glosses),
    "dialogue": Parser(f"Ana: Hello! (waves)\nMr Li: {PROSE}\nAna: Why?\nMr Li: No.", _dialogue),
    "analysis": Parser(f"Port closes\n\n“{PROSE}” 3.5% of it.", lambda text: [analyse(text).text]),
}
