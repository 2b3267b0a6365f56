"""Languages and levels as teachers write them."""

import difflib
import re
import unicodedata
from functools import cache

import regex

from readassist.accounts.languages import language_choices

_OTHER_NAMES = {
    "az": "Azeri",
    "bn": "Bangla",
    "ca": "Valencian, valencià",
    "ckb": "Sorani, Central Kurdish, Kurdish Sorani, Sorani Kurdish",
    "cs": "čeština",
    "es": "Castilian, castellano",
    "eu": "euskara, euskera",
    "fa": "Farsi, Dari, دری",
    "fil": "Tagalog, Pilipino",
    "hi": "हिन्दी",
    "kk": "қазақша, қазақ тілі",
    "km": "Cambodian, ខ្មែរ",
    "kn": "ಕನ್ನಡ",
    "ku": "Kurmanji",
    "ky": "Kirghiz",
    "lo": "Laotian",
    "lt": "lietuvių",
    "mn": "монгол",
    "my": "Myanmar",
    "ne": "Nepalese",
    "nl": "Flemish, Vlaams",
    "no": "bokmål, nynorsk",
    "pa": "Panjabi, ਪੰਜਾਬੀ, پنجابی",
    "ps": "Pashtu, Pushto",
    "ro": "Moldovan",
    "si": "Sinhalese",
    "sk": "slovenčina",
    "sl": "Slovene",
    "sr": "srpski",
    "th": "ไทย",
    "ug": "Uighur",
    "zh": "Mandarin, Cantonese, Putonghua, 汉语, 漢語, 普通话, 國語, 粵語, 简体中文, 繁體中文",
}
_OTHER_CODES = {"nb": "no", "nn": "no", "yue": "zh"}
_NO_LANGUAGE = frozenset({"", "other", "unknown", "none", "n a", "na", "not known", "not given"})
_VARIETY = re.compile(
    r"\b(?:brazilian|european|mexican|latin|american|british|canadian|swiss|austrian|egyptian|"
    r"moroccan|syrian|levantine|gulf|modern|standard|simplified|traditional)\b"
)
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z]{4})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?")
_ASIDE = re.compile(r"\(([^()]*)\)")
# Cyrillic and Greek capitals that look the same as Latin ones.
_LOOKALIKES = str.maketrans("АВСΑΒ", "ABCAB")
# B1, B 1, B1+, B1.2 and B1 (Intermediate), but not B1/B2.
_LEVEL = re.compile(r"(?:CEFR |LEVEL )*([ABC])[ .-]?([12])(?:[.,][1-4])?(?:[^\w/]\D*)?")
_LONGEST = 60


def folded(text: str) -> str:
    """Only the words, without case or accents."""
    letters = regex.sub(r"[\p{M}\p{Cf}]", "", unicodedata.normalize("NFKD", text[:_LONGEST]))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


def level_named(text: str) -> str | None:
    plain = unicodedata.normalize("NFKC", text).upper().translate(_LOOKALIKES)
    match = _LEVEL.fullmatch(plain)
    return match[1] + match[2] if match else None


def language_named(text: str) -> str | None:
    """A code of `language_choices`, "" for no language, or None if it is not one known language."""
    names = _codes_by_name()
    if folded(text) in _NO_LANGUAGE:
        return ""
    if code := names.get(folded(text)) or _tagged(text.rstrip(".")):
        return code
    # Spanish (Mexico), Brazilian Portuguese, Mandarin Chinese and Farsi/Persian.
    main = _VARIETY.sub("", folded(_ASIDE.sub(" ", text)))
    codes = {names[main]} if main in names else {names.get(word) for word in main.split()}
    codes |= {names[aside] for aside in map(folded, _ASIDE.findall(text)) if aside in names}
    return codes.pop() if len(codes) == 1 else None


def nearest_language(text: str) -> str | None:
    """The name that this may be a misspelling of."""
    names = {folded(name): name for _, label in language_choices() for name in label.split(" – ")}
    close = difflib.get_close_matches(folded(text), names, n=1, cutoff=0.8)
    return names[close[0]] if close else None


@cache
def _codes_by_name() -> dict[str, str]:
    codes: dict[str, str] = {}
    for code, label in language_choices():
        others = _OTHER_NAMES[code].split(", ") if code in _OTHER_NAMES else []
        codes |= {folded(name): code for name in (label, *label.split(" – "), *others)}
    return codes


def _tagged(text: str) -> str | None:
    from langcodes import Language  # Slow to load, and few requests need it.

    if not _LANGUAGE_TAG.fullmatch(text):
        return None
    try:
        tag = Language.get(text)
    except ValueError:
        return None
    codes = (
        tag.language,
        tag.prefer_macrolanguage().language,
        _OTHER_CODES.get(tag.language or ""),
    )
    return next((code for code in codes if code in _codes_by_name().values()), None)
