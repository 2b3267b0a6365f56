"""Flagging violent and sexual articles, by model-written lists of words."""

from collections.abc import Callable
from typing import NamedTuple

from predictors.text import Document
from readassist.library.models import Article, ArticleVersion, Flag


class Signs(NamedTuple):
    """`sure` words have no harmless use in news. `weak` ones count only in numbers."""

    sure: frozenset[str]
    weak: frozenset[str]


def _signs(sure: str, weak: str) -> Signs:
    return Signs(frozenset(sure.split()), frozenset(weak.split()))


_SIGNS = {
    Flag.VIOLENT: _signs(
        "assassin assassinate assassination atrocity behead bloodshed corpse decapitate dismember "
        "genocide gunfire gunman gunshot homicide immolation lynch manslaughter massacre maul "
        "murder murderer mutilate stab stabbing strangle suicide torture",
        "abduct airstrike assault bomb bomber bombing casualty dead deadly drown execute fatal "
        "fatality gun hostage injure kidnap kill killer killing knife militant missile rifle "
        "shooter shooting slaughter terrorism terrorist victim violence violent wound",
    ),
    Flag.SEXUAL: _signs(
        "brothel erotic genital incest intercourse masturbate masturbation molest molestation "
        "orgasm paedophile paedophilia pedophile pedophilia pædophilia penis porn pornographic "
        "pornography prostitute prostitution rape rapist sodomy vagina",
        "fetish grope indecent lewd naked nude nudity obscene sex sexual sexually",
    ),
}
SIGN_WORDS = frozenset(word for signs in _SIGNS.values() for word in signs.sure | signs.weak)
# One sure word is enough. A weak one counts double at the start, where a story says what it is.
_ENOUGH, _OPENING_TOKENS = 4, 50


def flags_of(document: Document) -> list[str]:
    def weight(place: int, signs: Signs) -> int:
        token = document.tokens[place]
        # Headlines and `Lynch` have capitals alike, so a name counts only in lower case.
        forms = (
            {token.text}
            if token.is_name and token.paragraph
            else {token.lemma.lower(), token.text.lower()}
        )
        if not forms.isdisjoint(signs.sure):
            return _ENOUGH
        return 0 if forms.isdisjoint(signs.weak) else 1 + (place < _OPENING_TOKENS)

    places = range(len(document.tokens))
    return [
        flag.value
        for flag, signs in _SIGNS.items()
        if sum(weight(place, signs) for place in places) >= _ENOUGH
    ]


def screen_the_rest(say: Callable[[str], None], **_: object) -> None:
    """The articles that were stored without flags."""
    waiting = list(Article.objects.filter(flags=None).values_list("pk", "current_version"))
    if waiting:
        say(f"Screening {len(waiting):,} articles for violent and sexual content.")
    for article_id, version_id in waiting:
        document = ArticleVersion.objects.get(pk=version_id).document
        Article.objects.filter(pk=article_id).update(flags=flags_of(document))
