import re

from readassist.accounts.models import User
from readassist.classrooms.management.commands import demo
from readassist.classrooms.models import Classroom
from readassist.library.importers.plain import FOLDER
from readassist.reading.models import Event, Reading
from readassist.research.records import releasable
from readassist.training.jobs import new_clicks
from readassist.training.snapshot import take_snapshot
from tests.dictionary.fixtures import load_words
from tests.support.log import Reader, as_text


def test_the_demo_is_full_labelled_and_kept_from_research(
    command, client, learner, article, monkeypatch, clock
):
    samples = " ".join(path.read_text() for path in FOLDER.glob("*.txt"))
    monkeypatch.setattr(demo, "load_dictionary", lambda: load_words(samples))
    Reader(learner, article).read("boon")
    _, said, _ = command("demo")
    printed = dict(re.findall(r"(User name|Password): (.*)", said))
    client.post("/sign-in/", {"username": printed["User name"], "password": printed["Password"]})
    root = re.search(r"open (\S+)", said)[1]
    overview = as_text(client.get(f"{root}report/"))
    for part in (
        "This class is simulated",
        "Has not opened",
        "where the others look up",
        "right, from",
    ):
        assert part in overview
    assert "No word has been hard" not in overview
    latest = Classroom.objects.get().assignments.last()
    report = as_text(client.get(f"{root}assignments/{latest.pk}/"))
    assert "Surprises" in report
    assert "Too fast to count 1" in report
    assert "simulated" in client.get(f"{root}report.xlsx")["Content-Disposition"]

    # Not even as consenting adults.
    for each in User.objects.filter(is_simulated=True):
        each.answer_research_notice(True)
    User.objects.update(under_16=False)
    Reading.objects.update(under_16=False)
    clock(hours=1)
    assert Event.objects.lookups().count() > 500
    assert not releasable().exists()
    snapshot = take_snapshot(None)
    assert [each.user_id for each in snapshot.train + snapshot.held_back] == [learner.research_id]
    assert new_clicks() == 1

    command("demo", "--remove")
    assert (list(User.objects.all()), Reading.objects.count()) == ([learner], 1)
    assert not Classroom.objects.exists()
