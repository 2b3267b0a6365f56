import json

import pytest

from predictors.corpora.dlu import parse_record, read_records
from predictors.errors import InputError
from readassist.library.adding import save_version
from readassist.training.models import Dataset
from readassist.training.snapshot import take_snapshot
from tests.support.log import BODY, FIVE, Reader, make_article, make_user, take_check
from tests.support.simulation import write_simulated


def test_labels_follow_the_paper(volunteer, export, tmp_path):
    article = make_article("Menu", "Taco Bell decided to remove the green onions.\n\nNobody wept.")
    reader = Reader(volunteer, article)
    reader.see(0, 1)
    reader.click("remove", "remove", "to", "remove")
    reader.post("lookup", start=reader.index("the"), end=reader.index("onions") + 1)
    reader.post("finish")
    [record] = export()
    shown = " ".join(f"{t}/{x}" for t, x in zip(record["tokens"], record["labels"], strict=True))
    assert shown == (
        "Menu/0 Taco/0 Bell/0 decided/0 to/-100 remove/1 the/-100 green/1 onions/1 ./-100 "
        "Nobody/-100 wept/-100 ./-100"
    )
    assert (record["spans"], record["other_clicks"]) == ([[6, 9]], [4])
    assert (record["l1"], record["cefr_self"], record["cefr_estimated"]) == ("unk", "B1", None)
    assert "volunteer" not in json.dumps(record)
    assert len(list(read_records(tmp_path / "out.jsonl"))) == 1


def test_the_papers_filters_can_be_dropped(volunteer, article, export):
    Reader(volunteer, article).read(*FIVE)
    Reader(volunteer, make_article("Left", "It was never finished.")).see()
    Reader(make_user("shy", research=True), article).read(*FIVE[:4])
    assert [record["user_id"] for record in export()] == [volunteer.research_id]
    assert sorted(record["order"] for record in export("--unfiltered")) == [0, 0, 1]


def test_consent_age_and_privacy_cannot_be_dropped(volunteer, article, export):
    Reader(volunteer, make_article("Diary", "A secret.", private_to=volunteer)).read("secret")
    Reader(make_user("declined"), article).read(*FIVE)
    Reader(make_user("simulated", research=True, is_simulated=True), article).read(*FIVE)
    withdrawn, child = make_user("withdrawn", research=True), make_user("child", under_16=True)
    for user in (withdrawn, child):
        Reader(user, article).read(*FIVE)
    withdrawn.answer_research_notice(False)
    child.under_16 = False
    child.save()
    child.answer_research_notice(True)
    assert export("--unfiltered") == []


def test_a_visit_before_an_edit_is_not_the_first_reading(volunteer, article, export):
    Reader(volunteer, article).see(0)
    volunteer.cefr_self = "A2"
    volunteer.save()
    save_version(article, f"{BODY} More.", starts_with_title=True)
    Reader(volunteer, article).read(*FIVE)
    Reader(volunteer, article).see(0)
    for options in ([], ["--unfiltered"]):
        [record] = export(*options)
        assert (record["cefr_self"], record["labels"].count(1)) == ("A2", 5)


def test_only_the_first_reading_of_an_article_counts_across_edits(volunteer, article, export):
    first = Reader(volunteer, article).read(*FIVE)
    save_version(article, "A new text.", starts_with_title=True)
    Reader(volunteer, article).read("text")
    [record] = export()
    assert record["tokens"] == [token.text for token in first.tokens]


def test_import_then_export_returns_the_same_records(command, export, tmp_path):
    path = write_simulated(tmp_path / "in.jsonl", 5)
    odd = {"tokens": ["niño", "=1+1", "a\u2028b"], "labels": [1, -100, 0], "note": {"z": 1.5}}
    records = [json.loads(line) for line in path.read_text().splitlines()]
    records[3] |= odd
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    assert command("import_dlu", path, "--dataset", "set")[1].startswith("15 readings imported")
    assert "15 already there" in command("import_dlu", path, "--dataset", "set")[1]
    assert export("--dataset", "set") == records
    assert export("--unfiltered") == []


def test_a_malformed_line_is_named_and_loses_nothing(command, export, tmp_path):
    path = write_simulated(tmp_path / "in.jsonl", 1)
    command("import_dlu", path, "--dataset", "set")
    path.write_text(path.read_text() + "{broken\n")
    for name in ("set", "new"):
        with pytest.raises(InputError, match="line 4"):
            command("import_dlu", path, "--dataset", name, "--replace")
    assert len(export("--dataset", "set")) == 3
    assert Dataset.objects.count() == 1


def test_a_failed_export_leaves_the_old_file(export, tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    with pytest.raises(InputError, match="no dataset called 'typo'"):
        export("--dataset", "typo")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_i_know_this_is_listed_beside_its_click_and_the_estimated_level_is_given(volunteer, export):
    article = make_article()
    take_check(volunteer, lambda word: 0 < word.rank < 500)
    reader = Reader(volunteer, article)
    reader.click(*FIVE)
    reader.post("known", start=reader.index("mayor"))
    reader.read()
    [record] = export()
    assert (record["cefr_self"], record["cefr_estimated"]) == ("B1", "A1")
    assert record["known"] == [reader.index("mayor")]
    assert record["labels"][reader.index("mayor")] == 1
    [learned_from] = take_snapshot(rival_cutoff=None).train
    assert (learned_from.labels[reader.index("mayor")], learned_from.cefr_estimated) == (0, None)


def test_an_export_trains_as_the_log_does(volunteer, article, export):
    reader = Reader(volunteer, article)
    reader.post("lookup", start=reader.index("Some"), end=reader.index("rules") + 1)
    reader.read("rules", *FIVE).post("known", start=reader.index("boon"))
    [record] = map(parse_record, export())
    assert record.labels == reader.outcome.labels != record.needs == reader.outcome.needs
