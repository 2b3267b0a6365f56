"""The first languages that a learner can choose from, by ISO 639 code."""

from functools import cache

from django.conf.locale import LANG_INFO

# Widely spoken languages that Django lacks, or lists only by script or written standard.
_MORE = {
    "am": ("Amharic", "አማርኛ"),
    "fil": ("Filipino", "Filipino"),
    "gu": ("Gujarati", "ગુજરાતી"),
    "ha": ("Hausa", "Hausa"),
    "ku": ("Kurdish", "Kurdî"),
    "lo": ("Lao", "ລາວ"),
    "mt": ("Maltese", "Malti"),
    "no": ("Norwegian", "norsk"),
    "ps": ("Pashto", "پښتو"),
    "si": ("Sinhala", "සිංහල"),
    "so": ("Somali", "Soomaali"),
    "ti": ("Tigrinya", "ትግርኛ"),
    "yo": ("Yoruba", "Yorùbá"),
    "zh": ("Chinese", "中文"),
    "zu": ("Zulu", "isiZulu"),
}


def language_choices() -> list[tuple[str, str]]:
    """List each language under its English name and its own, in alphabetical order."""
    names = {
        code: (str(info["name"]), str(info["name_local"]))
        for code, info in LANG_INFO.items()
        if code.isalpha() and code not in {"nb", "nn"}
    } | _MORE
    labels = {
        code: english if english == own else f"{english} – {own}"
        for code, (english, own) in names.items()
    }
    return sorted(labels.items(), key=lambda choice: choice[1])


@cache
def language_name(code: str) -> str:
    """Return a language's name in English."""
    return dict(language_choices()).get(code, code).partition(" – ")[0]
