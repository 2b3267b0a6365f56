import shutil

import pytest

from readassist.dictionary import sources
from readassist.dictionary.apps import load_at_start
from readassist.dictionary.loading import load_dictionary
from readassist.dictionary.models import Headword
from readassist.dictionary.rows import Found
from readassist.runtime.signals import site_starting
from tests.dictionary.fixtures import load_words


@pytest.fixture
def changed_data(dictionary, tmp_path, monkeypatch):
    """One more written entry, and no WordNet, which would only make a reload slow."""
    data = shutil.copytree(sources.DATA, tmp_path / "data")
    with (data / "entries/new-words.tsv").open("a", encoding="utf-8") as file:
        file.write("blorp\tNOUN\ta made-up word\tWhat is a blorp?\n")
    monkeypatch.setattr(sources, "DATA", data)
    monkeypatch.setattr(sources, "all_rows", sources.written_rows)
    return data


def test_an_up_to_date_dictionary_costs_one_query(dictionary, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert load_dictionary() is False


def test_loading_is_connected_to_the_start_of_the_site():
    was_connected = site_starting.disconnect(load_at_start)
    site_starting.connect(load_at_start)
    assert was_connected


def test_changed_data_is_reloaded_when_the_site_starts(changed_data, click):
    said = []
    load_at_start(base_url="http://127.0.0.1:8000", say=said.append)
    assert "Loaded the dictionary." in said
    assert click("It is a [blorp].").entries[0].senses[0].definition == "a made-up word"
    assert Headword.objects.filter(text="although").count() == 1
    assert load_dictionary() is False


def test_a_failed_reload_keeps_the_old_entries(changed_data, click):
    (changed_data / "entries/broken.tsv").write_text("header\nonly one column\n")
    with pytest.raises(ValueError, match="not enough values"):
        load_dictionary()
    assert click("It is a [dog].").entries


def test_a_reload_leaves_other_sources_alone(changed_data):
    Headword.objects.create(key="x", form="x", text="x", pos="X", source="Other", uses=0, senses=[])
    load_dictionary()
    assert Headword.objects.filter(source="Other").exists()


def test_wordnet_identifiers_are_stored(dictionary):
    (row,) = (row for row in Found(["dog"]).spelt("dog") if row.pos == "NOUN")
    assert (row.senses()[0].key, row.senses()[0].synset) == ("dog%1:05:00::", "02084071-n")


def test_every_written_sense_has_an_example_and_a_universal_tag():
    tags = {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON"}
    for row in sources.written_rows():
        assert row.pos in tags | {"SCONJ", "VERB"}, row.text
        assert all(sense.definition and sense.examples[0] for sense in row.senses()), row.text


def test_the_entries_of_one_text_can_be_loaded_alone(click):
    Headword.objects.all().delete()
    load_words("They took part and called the strikes off.")
    assert click("They [took] part.").phrases[0].headword == "take part"
    assert click("They called the [strikes] off.").entries[0].headword == "strike"
    assert click("It is a [dog].").entries == ()
