"""Finding the sentences of an article that show what its hard words mean."""

from collections.abc import Sequence

from predictors.arrays import Floats
from predictors.contexts.interface import Context
from predictors.text import Document, Span
from readassist.aids.meanings import Chances
from readassist.aids.models import Example
from readassist.aids.toolkit import Toolkit
from readassist.dictionary.offence import has_rude_word
from readassist.library.models import ArticleVersion

FEWEST_WORDS, MOST_WORDS, MOST_CHARACTERS = 6, 28, 220

# A sense is ruled out below this share of the best one's chance.
_UNLIKELY = 0.2
_CLOSERS = "\"'”’)"


def helpful_examples(
    toolkit: Toolkit,
    version: ArticleVersion,
    document: Document,
    hard: Sequence[int],
    logits: Floats,
    chances: Chances,
) -> list[Example]:
    """The best for each of the `hard` tokens' lemmas, if it reaches the model's threshold."""
    words = [Span(document, place, place + 1) for place in hard if document.tokens[place].content]
    found = [(word, sentence) for word in words if _is_readable(sentence := word.sentence(60))]
    assessments = toolkit.contexts.assess([Context(word.within(whole)) for word, whole in found])
    best: dict[tuple[str, str], Example] = {}
    for (word, sentence), assessment in zip(found, assessments, strict=True):
        [token], (offset, _) = word.tokens, sentence.characters
        key, score = (token.lemma.lower(), token.pos), assessment.helpfulness
        if score < toolkit.threshold or (key in best and score <= best[key].score):
            continue
        marked = [token, *(sentence.tokens[place] for place in assessment.clues)]
        best[key] = Example(
            version=version,
            lemma=key[0],
            pos=key[1],
            unlikely_senses=_unlikely(chances.get(word.start, [])),
            score=score,
            hardest=_hardest(sentence, token.lemma, logits),
            text=sentence.text,
            marks=[at - offset for each in marked for at in (each.start, each.end)],
        )
    return list(best.values())


def _is_readable(sentence: Span) -> bool:
    """Short, polite and whole: no headline, caption or piece of a longer quotation."""
    words = sum(token.is_word for token in sentence.tokens)
    return (
        FEWEST_WORDS <= words <= MOST_WORDS
        and len(sentence.text) <= MOST_CHARACTERS
        and sentence.text.rstrip(_CLOSERS).endswith((".", "!", "?"))
        and sum(map(sentence.text.count, '"“”')) % 2 == 0
        and not has_rude_word(sentence.text)
    )


def _unlikely(entries: Sequence[dict[int, float]]) -> list[int]:
    return [
        number
        for senses in entries
        for number, chance in senses.items()
        if chance < _UNLIKELY * max(senses.values())
    ]


def _hardest(sentence: Span, lemma: str, logits: Floats) -> float:
    tokens = enumerate(sentence.tokens, start=sentence.start)
    others = [place for place, token in tokens if token.lemma != lemma and token.content]
    return float(logits[others].max(initial=-20))
