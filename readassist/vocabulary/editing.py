"""Giving an item another of its word's meanings."""

from django.db import transaction

from readassist.accounts.models import User
from readassist.dictionary.entries import Explanation, entries_for_children
from readassist.dictionary.glosses import with_glosses
from readassist.dictionary.headwords import entries_for
from readassist.vocabulary.choosing import Meaning, meaning_of
from readassist.vocabulary.models import Item


def meanings_for(lemma: str, pos: str, learner: User) -> list[Meaning]:
    """The likeliest first, and then the polite ones, of this part of speech if it has any."""
    entries = entries_for(lemma, pos)
    if not learner.is_adult:
        entries = list(entries_for_children(entries))
    entries = [entry for entry in entries if entry.pos == pos] or entries
    if not entries:
        return []
    word = Explanation(lemma, lemma, pos, phrases=tuple(entries))
    glossed = with_glosses(word, learner.l1).phrases
    first, *others = (meaning_of(entry, sense) for entry in glossed for sense in entry.senses)
    return [first, *(meaning for meaning in others if not meaning.is_offensive)]


@transaction.atomic
def change_meaning(item: Item, meaning: Meaning) -> Item:
    """Where the learner already has that meaning, the two become one."""
    alike = Item.objects.filter(
        learner=item.learner_id, lemma=meaning.lemma, pos=meaning.pos, sense=meaning.sense
    )
    if item.gloss and not item.definition:  # The learner's own translation.
        meaning = meaning._replace(gloss=item.gloss)
    if (other := alike.first()) is None:
        Item.objects.filter(pk=item.pk).update(**meaning._asdict())
        return item
    if other != item:
        item.meetings.update(item=other)
        other.note = "\n".join(filter(None, dict.fromkeys([other.note, item.note])))
        other.save(update_fields=["note"])
        item.delete()
    return other
