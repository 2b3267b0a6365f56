import pytest

from readassist.accounts.languages import language_choices
from readassist.classrooms.formats.columns import language_named, level_named

LANGUAGES = {
    "es": ["spanish", "ES", "spa", "es-MX", "es_419", "Espanol", "ESPAÑOL", "Spanish (Mexico)"],
    "zh": ["Mandarin", "中文", "zh-Hant", "cmn", "Chinese (Cantonese)", "Mandarin Chinese"],
    "fa": ["Farsi", "Farsi/Persian", "per"],
    "fil": ["Tagalog", "tl"],
    "pt": ["Brazilian Portuguese", "pt-BR"],
    "no": ["nb", "Norsk"],
    "ar": ["العربية"],
    "tr": ["TÜRKÇE", "Turkce"],
    "ckb": ["Kurdish (Sorani)"],
    "": ["", "Other", "n/a", "-", "?"],
    None: [
        "Klingon",
        "Spanish/Catalan",
        "Spanish (Catalan)",
        "xx",
        "B1",
        "7",
        "Swiss",
        "not French",
    ],
}
LEVELS = {
    "B1": ["b1", "B1+", "B1-", "B1.2", "B1,2", "b 1", "В1", "в1", "Ｂ１", "B1 (Intermediate)"],
    "A2": ["CEFR A2", "Level A2", "Α2", "A-2"],
    None: ["", "B", "B3", "D1", "B12", "B1/B2", "A2-B1", "B1 or B2", "Pre-A1", "good", "1"],
}


@pytest.mark.parametrize(("code", "texts"), LANGUAGES.items())
def test_languages(code, texts):
    assert {text: language_named(text) for text in texts} == dict.fromkeys(texts, code)


@pytest.mark.parametrize(("level", "texts"), LEVELS.items())
def test_levels(level, texts):
    assert {text: level_named(text) for text in texts} == dict.fromkeys(texts, level)


def test_every_language_of_the_site_is_known_by_code_and_by_each_name():
    for code, label in language_choices():
        for text in (code, code.upper(), label, *label.split(" – ")):
            assert language_named(text) == code, text
