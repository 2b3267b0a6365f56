"""The prose in a wiki page, without templates, captions, tables or lists of sources."""

import html
import re

from mwparserfromhell.nodes import (
    ExternalLink,
    Heading,
    HTMLEntity,
    Node,
    Tag,
    Template,
    Text,
    Wikilink,
)
from mwparserfromhell.wikicode import Wikicode

_END_MATTER = re.compile(
    r"(main |other )?sources?|references?|notes|footnotes|see also|further reading|bibliography"
    r"|external links?|related (wiki)?(news|stories|articles?)|sister links|gallery",
    re.IGNORECASE,
)
_NOT_SHOWN_LINK = re.compile(r"\s*(?i:file|image|category)\s*:|(?!w:)[a-z]{2}(-[a-z]+)*:")
_LINK_PREFIX = re.compile(r"^:?((w|wikipedia|wikt|wiktionary|category|portal):)*", re.IGNORECASE)
_NO_PROSE_TAGS = {
    "gallery", "imagemap", "includeonly", "dynamicpagelist", "mapframe", "math", "ref",
    "references", "score", "table", "timeline",
}  # fmt: skip
_BLOCK_TAGS = {"blockquote", "br", "center", "dd", "div", "dt", "hr", "li", "p"}
_SIGNS = {"'": "’", "'s": "’s", "!": "|", "=": "=", "nbsp": " ", "ndash": "–", "mdash": "—"}
_ENDS_IN_ITS_WORDS = {"w", "wikt", "lang", "nowrap", "nobr", "small"}
_QUOTATIONS = {"quote", "blockquote"}
_RANGES = {"-", "–", "to", "and", "or", "by", "x"}
_ITALIC_POSSESSIVE = re.compile(r"(?<![\w'])''([^'\n]+)'''(?=s\b)")
_STYLE = re.compile(r"'''''|'''(?!')|''(?!')|__[A-Z]+__")
# What is left of brackets that held only a pronunciation or a foreign name.
_EMPTIED = re.compile(r" ?\([ ,;]*\)|(?<=\()[ ,;]+|(?<=\S) +(?=[,.;](?:\s|$))")
_ITEM_START = "\x1e"


def prose(page: Wikicode) -> str:
    """Paragraphs with a blank line between them. A heading is kept only above some prose."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    skipped_level = 0
    for node in page.nodes:
        if isinstance(node, Heading) and not 0 < skipped_level < node.level:
            heading = " ".join(_paragraphs(words(node.title)))
            skipped_level = node.level if _END_MATTER.fullmatch(heading) else 0
            sections.append((heading, []))
        elif not skipped_level:
            sections[-1][1].append(_shown(node))
    kept = []
    for heading, pieces in sections:
        if paragraphs := _paragraphs("".join(pieces)):
            kept += [heading, *paragraphs]
    return "\n\n".join(filter(None, kept))


def words(code: Wikicode | None) -> str:
    return "".join(map(_shown, code.nodes)) if code else ""


def template_name(template: Template) -> str:
    return words(template.name).strip().lower().removeprefix("template:")


def _paragraphs(text: str) -> list[str]:
    text = _STYLE.sub("", _ITALIC_POSSESSIVE.sub(r"\1'", text))
    text = re.sub(f"{_ITEM_START}(.*)", r"\n\n\1\n\n", text)
    blocks = (_EMPTIED.sub("", " ".join(block.split())) for block in re.split(r"\n\s*\n", text))
    return [block.strip() for block in blocks if any(map(str.isalnum, block))]


def _shown(node: Node) -> str:
    match node:
        case Text():
            return str(node)
        case HTMLEntity():
            return html.unescape(str(node))  # The parser's own reading lets surrogates through.
        case Wikilink() if not _NOT_SHOWN_LINK.match(str(node.title)):
            return words(node.text) or _LINK_PREFIX.sub("", words(node.title))
        case ExternalLink():
            return words(node.title if node.brackets else node.url)
        case Template():
            return _template_words(node)
        case Tag():
            return _tag_words(node)
    return ""


def _tag_words(tag: Tag) -> str:
    name = str(tag.tag).lower()
    is_side_box = any(re.search(r"float\s*:|thumb", str(option)) for option in tag.attributes)
    if name in _NO_PROSE_TAGS or is_side_box:
        return ""
    if tag.wiki_markup and name in {"li", "dd", "dt"}:
        return _ITEM_START
    return f"\n\n{words(tag.contents)}\n\n" if name in _BLOCK_TAGS else words(tag.contents)


def _template_words(template: Template) -> str:
    """Most templates are boxes and notices. These few hold words of the sentence around them."""
    name = template_name(template)
    if name not in {*_ENDS_IN_ITS_WORDS, *_QUOTATIONS, "convert", "cvt"}:
        return _SIGNS.get(name, "")
    given = (part for part in template.params if part.name.strip().isdigit() or part.name == "text")
    values = [value for part in given if (value := words(part.value).strip())] or [""]
    if name in _ENDS_IN_ITS_WORDS:
        return values[-1]
    if name in _QUOTATIONS:
        return f"\n\n{values[0]}\n\n"
    return " ".join(values[: 4 if _RANGES.intersection(values[1:2]) else 2])
