import re
import shutil
import subprocess
from pathlib import Path

from django.utils import translation
from django.utils.translation import trans_real

from tests.support.log import as_text
from tests.support.tools import missing

ROOT = Path(__file__).parents[2]
# The administrator's page quotes commands and logs, which are in English.
TEMPLATES = [
    path for path in (ROOT / "templates").rglob("*.html") if path.parent.name != "training"
]
MARKED = r"{% block page %}\w+|{% blocktranslate.*?endblocktranslate %}|{%.*?%}|{{.*?}}|{#.*?#}"


def test_every_word_in_a_template_is_marked_for_translation():
    for path in TEMPLATES:
        markup = re.sub(MARKED, "", path.read_text(), flags=re.S)
        spoken = re.findall(r'(?:aria-label|title|placeholder)="([^"]*)"', markup)
        text = re.sub(r'<(?:"[^"]*"|[^>"])*>', "", markup).replace("ReadAssist", "")
        assert not re.findall("[A-Za-z]+", " ".join([text, *spoken])), path.name


def test_a_browser_gets_the_translation_it_asks_for(opened, settings, tmp_path, monkeypatch):
    if not shutil.which("msgfmt"):
        missing("GNU gettext")
    folder = tmp_path / "ar/LC_MESSAGES"
    folder.mkdir(parents=True)
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    entries = {"Library": "مكتبة", "More meanings": "معان أخرى", "verb": "فعل"}
    source = header + "".join(
        f'msgid "{key}"\nmsgstr "{value}"\n' for key, value in entries.items()
    )
    subprocess.run(["msgfmt", "-o", folder / "django.mo", "-"], input=source.encode(), check=True)
    reader = opened("They curbed the exports.")
    reader.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ar"
    assert '<html lang="en-gb">' in reader.client.get("/").text
    assert "More meanings" in as_text(reader.click("curbed"))

    settings.LANGUAGES, settings.LOCALE_PATHS = [*settings.LANGUAGES, ("ar", "Arabic")], [tmp_path]
    trans_real.reset_cache(setting="LANGUAGES")
    settings.USE_I18N = True
    monkeypatch.setattr(
        translation, "_trans", type(translation._trans)()
    )  # It reads USE_I18N once.
    page, panel = reader.client.get("/").text, as_text(reader.click("curbed"))
    assert '<html lang="ar" dir="rtl">' in page
    assert "مكتبة" in page
    assert "curb فعل" in panel
    assert "معان أخرى" in panel
    trans_real.deactivate()
