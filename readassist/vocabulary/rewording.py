"""Keeping saved words in step with the dictionary, and with the learner's first language."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery

from readassist.accounts.models import User
from readassist.annotations.models import sense_number
from readassist.dictionary.define import entries_for
from readassist.dictionary.entries import Entry, Explanation, Sense
from readassist.dictionary.glosses import with_glosses
from readassist.dictionary.models import Edition, Gloss
from readassist.runtime.jobs import Job
from readassist.vocabulary.choosing import meaning_of
from readassist.vocabulary.models import Item, Wording


class RewordItems(Job):
    """Reword one learner's saved words. The key is the learner's id."""

    time_limit = timedelta(minutes=30)

    @classmethod
    def sweep(cls) -> None:
        edition = Subquery(Edition.objects.values("fingerprint")[:1])
        current = Wording.objects.filter(learner=OuterRef("pk"), l1=OuterRef("l1"), edition=edition)
        has_words = Exists(Item.objects.filter(learner=OuterRef("pk")))
        if Edition.objects.exists():
            behind = User.objects.filter(has_words).exclude(Exists(current))
            cls.ensure(behind.values_list("pk", flat=True)[:100])

    def run(self) -> None:
        edition = Edition.objects.values_list("fingerprint", flat=True).first() or ""
        for learner in User.objects.filter(pk=self.key):
            ids = list(learner.items.order_by("-reviewed_at", "pk").values_list("pk", flat=True))
            for done, item_id in enumerate(ids):
                self.report(done, len(ids))
                reword(item_id, learner.l1)
            fields = {"l1": learner.l1, "edition": edition}
            Wording.objects.update_or_create(learner=learner, defaults=fields)


@transaction.atomic
def reword(item_id: int, l1: str) -> None:
    """Give a saved word today's definition and translation of its sense.

    Its note, its schedule and a translation of the learner's own all stay.
    """
    item = Item.objects.select_for_update().filter(pk=item_id).first()
    if item is None or (found := _senses_of(item, l1)) is None:
        return
    entry, saved, present = found
    meaning = meaning_of(entry, present)
    if item.gloss and not _is_ours(item.gloss, saved, present):
        meaning = meaning._replace(gloss=item.gloss)
    # Two of WordNet's shades may be one sense now. Joining them would lose one's reviews.
    alike = Item.objects.filter(learner=item.learner_id, lemma=meaning.lemma, pos=meaning.pos)
    if alike.filter(sense=meaning.sense).exclude(pk=item.pk).exists():
        meaning = meaning._replace(sense=item.sense)
    Item.objects.filter(pk=item.pk).update(**meaning._asdict())


def _senses_of(item: Item, l1: str) -> tuple[Entry, Sense, Sense] | None:
    """Find an item's entry, the sense that was saved, and the sense that stands for it now."""
    entries = tuple(e for e in entries_for(item.lemma, item.pos) if e.pos == item.pos)
    glossed = with_glosses(Explanation(item.lemma, item.lemma, item.pos, phrases=entries), l1)
    listed = [(entry, sense) for entry in glossed.phrases for sense in entry.senses]
    for entry, saved in listed:
        if entry.headword == item.lemma and sense_number(saved) == item.sense:
            covering = ((e, s) for e, s in listed if not saved.id and saved.synset in s.covers)
            entry, present = next(covering, (entry, saved))
            return entry, saved, present
    return None


def _is_ours(gloss: str, saved: Sense, present: Sense) -> bool:
    """Say whether a translation came from the site, in any language."""
    downloaded = Gloss.objects.filter(synset__in=[saved.synset, *present.covers])
    lists = downloaded.values_list("words", flat=True)
    return gloss in present.translations.values() or gloss in map(", ".join, lists)
