"""A PDF file with a text layer, whose paragraphs are rebuilt from where its lines stand."""

import io
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTContainer, LTImage, LTItem, LTPage, LTTextLine
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfpage import PDFPage

from predictors.errors import InputError
from predictors.lexicon.frequency import zipf
from readassist.library.adding import MAX_CHARACTERS, Draft
from readassist.library.importers.drafts import Paragraph, draft_from
from readassist.library.importers.limits import MAX_PDF_PAGES, refusing_damage

# It warns about fonts and colours, which make no difference to the words.
logging.getLogger("pdfminer").setLevel(logging.ERROR)

_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_MOST_UNKNOWN_SHARE = 0.02
# A scanner may stamp its name or a page number on each picture.
_MOST_STAMPED_WORDS = 6
_USE_OCR = "run text recognition (OCR) on it first"
_PAGE_NUMBER = re.compile(r"[-– ]*(page )?\d{1,3}( ?(/|of) ?\d+)?[-– ]*", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…:][\"'”’)\]]*$")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)[-‐]\n([a-z]+)")
_BREAK_AT_DASH = re.compile(r"(?<=\S[-‐–—])\n|(?<=\w)\n(?=—\w)")
# As shares of the page's height.
_MARGIN, _OUTER_MARGIN = 0.1, 0.05
_OTHER_SIZE, _WIDER_GAP, _USUAL_LEADING = 1.1, 1.2, 1.2
_KNOWN_ZIPF = 2.5


class Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    bottom: float
    size: float
    from_edge: float


def read_pdf(content: bytes, fallback_title: str) -> Draft:
    """Read a PDF as one article, and refuse a scan."""
    with refusing_damage("a PDF"):
        try:
            lines = _read_lines(content)
        except PDFEncryptionError:
            raise InputError("the PDF is encrypted; save a copy without a password") from None
    text = " ".join(line.text for line in lines)
    if len(_UNKNOWN_GLYPH.findall(text)) > _MOST_UNKNOWN_SHARE * len(_UNKNOWN_GLYPH.sub("?", text)):
        raise InputError(f"the PDF's fonts do not say which letters they draw; {_USE_OCR}")
    legible = (line._replace(text=_UNKNOWN_GLYPH.sub("", line.text).strip()) for line in lines)
    return draft_from(paragraphs_of([line for line in legible if line.text]), fallback_title)


def _read_lines(content: bytes) -> list[Line]:
    pages = len(list(islice(PDFPage.get_pages(io.BytesIO(content)), MAX_PDF_PAGES + 1)))
    if pages > MAX_PDF_PAGES:
        raise InputError(f"the PDF has over {MAX_PDF_PAGES} pages; split it")
    lines: list[Line] = []
    pictured_pages = 0
    for page in extract_pages(io.BytesIO(content), laparams=LAParams(all_texts=True)):
        items = list(_items(page))
        pictured_pages += any(isinstance(item, LTImage) for item in items)
        lines += (_line(item, page) for item in items if isinstance(item, LTTextLine))
        if sum(len(line.text) for line in lines) > MAX_CHARACTERS:
            raise InputError(f"the text has over {MAX_CHARACTERS:,} characters; split it")
    words = sum(len(line.text.split()) for line in lines)
    if not words or (pictured_pages == pages and words <= _MOST_STAMPED_WORDS * pages):
        raise InputError(f"the PDF holds no text, so it is probably a scan; {_USE_OCR}")
    return lines


def _items(item: LTItem) -> Iterator[LTTextLine | LTImage]:
    if isinstance(item, LTImage) or (isinstance(item, LTTextLine) and item.get_text().strip()):
        yield item
    elif isinstance(item, LTContainer):
        for child in item:
            yield from _items(child)


def _line(line: LTTextLine, page: LTPage) -> Line:
    return Line(
        text=line.get_text().strip(),
        page=page.pageid,
        left=line.x0,
        right=line.x1,
        bottom=line.y0,
        size=median(letter.size for letter in line if isinstance(letter, LTChar)),
        from_edge=min(line.y0, page.height - line.y1) / page.height,
    )


def paragraphs_of(lines: list[Line]) -> list[Paragraph]:
    """Rebuild paragraphs from where the lines stand, without running heads."""
    size = median(line.size for line in lines for _ in line.text)
    lines = _without_running_heads(lines, size)
    leading = _leading(lines)
    pages = defaultdict(list)
    for line in lines:
        pages[line.page].append(line)
    groups = [lines[:1]] if lines else []
    for line, following in pairwise(lines):
        if _ends_paragraph(line, following, leading, pages[line.page]):
            groups.append([])
        groups[-1].append(following)
    return [Paragraph(_joined(group), group[0].size > _OTHER_SIZE * size) for group in groups]


def _without_running_heads(lines: list[Line], size: float) -> list[Line]:
    def slot(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text), round(line.bottom)

    repeats = Counter(map(slot, lines))

    def is_running_head(line: Line) -> bool:
        is_small_print = line.from_edge < _OUTER_MARGIN and line.size * _OTHER_SIZE < size
        return is_small_print or repeats[slot(line)] > 1 or bool(_PAGE_NUMBER.fullmatch(line.text))

    return [line for line in lines if line.from_edge > _MARGIN or not is_running_head(line)]


def _leading(lines: list[Line]) -> float:
    """The step from line to line inside a sentence, in font sizes."""
    steps = [
        (line.bottom - following.bottom) / line.size
        for line, following in pairwise(lines)
        if following.text[0].islower() and line.bottom > following.bottom and line.size
    ]
    return median(steps or [_USUAL_LEADING])


def _ends_paragraph(line: Line, following: Line, leading: float, page: list[Line]) -> bool:
    if not _same_size(line, following):
        return True
    ends_sentence = bool(_SENTENCE_END.search(line.text))
    if following.text[0].islower() and not ends_sentence:
        return False
    step = line.bottom - following.bottom if line.page == following.page else 0
    is_indented = line.size / 2 < following.left - line.left < 5 * line.size
    if step > _WIDER_GAP * leading * line.size or (ends_sentence and is_indented):
        return True
    column = (other for other in page if abs(other.left - line.left) <= 5 * line.size)
    column_edge = max(other.right for other in column if _same_size(line, other))
    letter_width = (following.right - following.left) / len(following.text)
    # Letters differ in width, so the next word must have fitted with room to spare.
    needed = 1.5 * letter_width * (len(following.text.split()[0]) + 1)
    return line.right + needed < column_edge


def _same_size(line: Line, other: Line) -> bool:
    return max(line.size, other.size) <= _OTHER_SIZE * min(line.size, other.size)


def _joined(lines: list[Line]) -> str:
    def mend(broken: re.Match[str]) -> str:
        whole = broken[1] + broken[2]
        return whole if zipf(whole) >= _KNOWN_ZIPF else f"{broken[1]}-{broken[2]}"

    text = "\n".join(line.text for line in lines).replace("\xad\n", "")
    return _BREAK_AT_DASH.sub("", _BROKEN_WORD.sub(mend, text)).replace("\n", " ")
