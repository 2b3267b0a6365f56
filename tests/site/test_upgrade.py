from django.core.management import call_command
from django.db import connection

from readassist.aids.sentences import index_the_rest
from readassist.library.screening import screen_the_rest
from readassist.reading.evidence import rebuild_uncounted
from readassist.runtime.signals import site_starting
from readassist.shelf.listing import list_the_rest
from readassist.vocabulary.collecting import collect_earlier_lookups
from tests.support.log import BODY, as_text, make_article

RELEASED = {
    "research": "zero",
    "classrooms": "zero",
    "gathering": "zero",
    "training": "0001",
    "summaries": "zero",
    "shelf": "zero",
    "vocabulary": "zero",
    "placement": "zero",
    "reading": "0002",
    "aids": "0001",
    "library": "0001",
    "accounts": "0002",
}
CATCHING_UP = (
    screen_the_rest,
    index_the_rest,
    rebuild_uncounted,
    collect_earlier_lookups,
    list_the_rest,
)


def test_one_learner_and_three_look_ups_are_all_there_after_an_upgrade(opened, learner):
    learner.under_16 = True
    learner.save()
    make_article("Cup", "The striker scored two goals in the quarrel, and her team won the league.")
    reader = opened(BODY).read("curbed", "quarrel", "called")

    def pages():
        cloud = f"/words/{learner.items.get(lemma='quarrel').pk}/around"
        addresses = ("/", "/?q=mayor", "/?topic=sport", "/words/", "/review/", cloud)
        figures = reader.client.get("/progress/").context["words_read"]
        return [figures, *(as_text(reader.client.get(address)) for address in addresses)]

    before = pages()
    connection.check_constraints()
    for app, migration in RELEASED.items():
        call_command("migrate", app, migration, verbosity=0)
    call_command("migrate", verbosity=0)
    assert not learner.items.exists()
    receivers, _ = site_starting._live_receivers(None)
    for receiver in CATCHING_UP:
        assert receiver in receivers
        receiver(say=print)
    assert pages() == before
    assert learner.items.count() == 3
