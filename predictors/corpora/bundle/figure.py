"""The DLU paper's figure 1 for a bundle, as SVG. It holds no text that users wrote."""

from predictors.corpora.bundle.tables import LEVELS
from predictors.corpora.bundle.tally import LEVEL_FIELDS, Tally, by_field

TITLE = "Share of content tokens that were looked up, by CEFR level"

_WIDTH, _HEIGHT = 740, 340
_MARGIN, _BASE, _TALLEST, _BAR, _GROUP = 20, 300, 200, 42, 100
_COLOURS = ("#1f5a96", "#e39a2d")


def lookup_shares(tally: Tally, name: str) -> list[float | None]:
    """For each of LEVELS; None where nothing was read."""
    whole = tally.parts["all"]
    clicks, tokens = by_field(whole.clicks, name), by_field(whole.content_tokens, name)
    return [clicks[level] / tokens[level] if tokens[level] else None for level in LEVELS]


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def figure(tally: Tally) -> str:
    series = {source: lookup_shares(tally, name) for name, source in LEVEL_FIELDS.items()}
    highest = max(share or 0 for shares in series.values() for share in shares) or 1
    middles = [_MARGIN + _GROUP * (index + 0.5) for index in range(len(LEVELS))]
    shapes = [
        _box(0, 0, _WIDTH, _HEIGHT, "#fff"),
        _text(_WIDTH / 2, 26, TITLE, size=16),
        *(_text(x, _BASE + 22, level) for x, level in zip(middles, LEVELS, strict=True)),
    ]
    for side, (source, shares) in enumerate(series.items()):
        key = _WIDTH / 2 - 130 + 140 * side
        shapes += [_box(key, 44, 12, 12, _COLOURS[side]), _text(key + 18, 55, source, "start")]
        for middle, level, share in zip(middles, LEVELS, shares, strict=True):
            left, height = middle + _BAR * (side - 1), _TALLEST * (share or 0) / highest
            top, name = _BASE - height, f"{level}, {source}: {percent(share)}"
            shapes.append(_box(left, top, _BAR, height, _COLOURS[side], name))
            shapes.append(_text(left + _BAR / 2, top - 6, percent(share), size=11))
    shapes.append(_box(_MARGIN, _BASE, _WIDTH - 2 * _MARGIN, 1, "#000"))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" font-family="sans-serif">',
        f"<title>{TITLE}</title>",
        *shapes,
        "</svg>\n",
    ])  # fmt: skip


def _box(x: float, y: float, width: float, height: float, colour: str, name: str = "") -> str:
    place = f'x="{x:g}" y="{y:.1f}" width="{width:g}" height="{height:.1f}"'
    return f'<rect {place} fill="{colour}">{name and f"<title>{name}</title>"}</rect>'


def _text(x: float, y: float, words: str, anchor: str = "middle", size: int = 13) -> str:
    return f'<text x="{x:g}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}">{words}</text>'
