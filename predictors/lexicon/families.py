"""Whether two words look like one family, by their spelling alone. It errs towards yes."""

import re

_PREFIX = re.compile("^(?:anti|counter|dis|il|im|inter|in|ir|mis|non|over|pre|re|sub|under|un)")
# What British and American spellings, and a stem and its derivatives, differ in.
_UNSTABLE = re.compile(r"[ao](?=e)|(?<=o)u|(.)(?=\1)|[ey]$")
_SAME_LETTERS = str.maketrans("zky", "sci")
_SHORTEST_STEM, _TELLING_START = 3, 5


def are_one_family(first: str, second: str) -> bool:
    """As `decide` and `decision`, `lawful` and `unlawful`, or `rainfall` and `rain` are."""
    return any(_share_stem(one, other) for one in _stems(first) for other in _stems(second))


def _stems(text: str) -> set[str]:
    words = re.split("[ -]", text.lower())
    bare = {*words, *(_PREFIX.sub("", word) for word in words), "".join(words)}
    long_enough = (word for word in bare if len(word) >= _SHORTEST_STEM or word == text.lower())
    return {_UNSTABLE.sub("", word).translate(_SAME_LETTERS) for word in long_enough}


def _share_stem(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) < _SHORTEST_STEM:
        return short == long
    needed = min(_TELLING_START, max(len(short) - 1, _SHORTEST_STEM + 1), len(short))
    return long.startswith(short[:needed]) or (len(short) > _SHORTEST_STEM and long.endswith(short))
