"""One spelling for text that looks the same, and one way to separate paragraphs."""

import unicodedata
from itertools import pairwise

import regex

PARAGRAPH_BREAK = "\n\n"
# A picture with its style, skin tone or flag tags. Joiners make one emoji of several.
_PICTURE = r"\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?"
_TAGGED_FLAG = r"\U0001f3f4[\U000e0061-\U000e007a]{5}\U000e007f"
EMOJI = rf"(?:{_TAGGED_FLAG}|{_PICTURE}(?:\u200d{_PICTURE})*+)"

_LIGATURES = str.maketrans({mark: unicodedata.normalize("NFKC", mark) for mark in "ﬀﬁﬂﬃﬄﬅﬆĲĳ"})
_WORD_BULLET = str.maketrans("\uf0b7", "•")
_LINE_BREAK = regex.compile(r"\r\n|[\r\v\f\x85\u2028]")
_INVISIBLE = regex.compile(
    rf"{EMOJI}(*SKIP)(*FAIL)"  # what is invisible in an emoji changes its picture
    r"|\xad\n(?=\p{Ll})"  # a soft hyphen that broke the line
    r"|\x1b\[[\d;]{0,20}m"  # a terminal's colour code
    r"|(?![\t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Default_Ignorable_Code_Point}]"
)
# Unicode's stream-safe limit. No language needs more, and NFC takes quadratic time on them.
_SURPLUS_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")
_BLANK_LINES = regex.compile(r"\n{2,}")
_SENTENCE_END = regex.compile(r"(?r)[.!?…:][\"'”’)\]]{0,3}$")
_BROKEN_WORD = regex.compile(r"(?<=\p{L}-)\n(?=\p{Ll})")
_WRAP_WIDTHS = range(30, 161)


def normalise(raw: str) -> str:
    """Return NFC text with nothing invisible, single spaces, and blank lines between paragraphs."""
    text = _LINE_BREAK.sub("\n", raw).replace("\u2029", PARAGRAPH_BREAK)
    lines = (" ".join(line.split()) for line in clean_characters(text).split("\n"))
    blocks = [block.split("\n") for block in _BLANK_LINES.split("\n".join(lines).strip())]
    if len(blocks) == 1:
        return PARAGRAPH_BREAK.join(_unmarked_paragraphs(blocks[0]))
    return PARAGRAPH_BREAK.join(
        paragraph for block in blocks for paragraph in _marked_paragraphs(block)
    )


def clean_characters(text: str) -> str:
    text = _INVISIBLE.sub("", text).translate(_LIGATURES | _WORD_BULLET)
    composed = unicodedata.normalize("NFC", _SURPLUS_MARKS.sub(r"\1", text))
    return str(_SURPLUS_MARKS.sub(r"\1", composed))


def _marked_paragraphs(lines: list[str]) -> list[str]:
    """Lines between blank lines are one paragraph, unless they are too long to be wrapped."""
    return lines if max(map(len, lines)) > _WRAP_WIDTHS[-1] else [_unwrap(lines)]


def _unmarked_paragraphs(lines: list[str]) -> list[str]:
    """Without blank lines each line is a paragraph, unless sentences plainly run across lines."""
    width = max(map(len, lines))
    run_on = sum(
        len(line) in _WRAP_WIDTHS and following[0].islower() and not _SENTENCE_END.search(line)
        for line, following in pairwise(lines)
    )
    if width not in _WRAP_WIDTHS or 3 * run_on < len(lines):
        return lines
    paragraphs = [[lines[0]]]
    for line, following in pairwise(lines):
        had_room = len(line) + len(following.split()[0]) < width
        if had_room and _SENTENCE_END.search(line):
            paragraphs.append([])
        paragraphs[-1].append(following)
    return [_unwrap(paragraph) for paragraph in paragraphs]


def _unwrap(lines: list[str]) -> str:
    return str(_BROKEN_WORD.sub("", "\n".join(lines))).replace("\n", " ")
