"""Making an article version's aids, and choosing which version is next."""

from functools import cache

from django.db import transaction
from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce, TruncDate

from predictors.arrays import Floats
from predictors.complexity import COMPLEXITY
from predictors.complexity.grading import cefr_level, difficulty, word_scores
from predictors.complexity.interface import ComplexityModel
from predictors.text import Document
from readassist.aids import meanings
from readassist.aids.examples import helpful_examples
from readassist.aids.models import HARD, Aids, Example
from readassist.aids.sentences import index_sentences
from readassist.aids.signals import aids_prepared
from readassist.aids.toolkit import Toolkit
from readassist.library.models import Article, ArticleVersion, Visibility
from readassist.scoring.models import pack
from readassist.scoring.serving import shipped_scores


def prepare_new_version(version: ArticleVersion, **_: object) -> None:
    """The feature model rates the words at once. The rest would halve the speed of an import."""
    document = version.document
    scores = word_scores(_feature_model(), document)
    _graded(version, document, scores, shipped_scores(version.pk)).save()
    index_sentences(version)


def prepare(version: ArticleVersion, toolkit: Toolkit) -> None:
    document = version.document
    scores, logits = word_scores(toolkit.complexity, document), shipped_scores(version.pk)
    words = meanings.explained(document)
    chances = meanings.sense_chances(toolkit.senses, document, words)
    aids = _graded(version, document, scores, logits)
    aids.recipe = toolkit.recipe
    aids.senses = meanings.rankings(chances)
    aids.phrases = meanings.phrase_scores(toolkit.complexity, document, words)
    # The `call` of `call off` is no example of `call`.
    hard = [at for at, word in words.items() if scores[at] >= HARD and not word.is_in_phrasal_verb]
    rude = {document.tokens[at].sentence for at in meanings.offensive_places(words, chances)}
    hard = [at for at in hard if document.tokens[at].sentence not in rude]
    examples = helpful_examples(toolkit, version, document, hard, logits, chances)
    with transaction.atomic():
        # Its owner may have erased it meanwhile.
        if not ArticleVersion.objects.select_for_update(no_key=True).filter(pk=version.pk).exists():
            return
        Aids.objects.filter(version=version).delete()
        Example.objects.filter(version__article=version.article_id).delete()
        aids.save()
        Example.objects.bulk_create(examples)
        if rude:
            index_sentences(version, without=rude)
        aids_prepared.send(Aids, version=version)


def pending(*recipes: str) -> QuerySet[Article]:
    """The articles that none of these recipes has prepared.

    Those for a class come first, then those that someone has opened, then the newest.
    """
    version = ArticleVersion.objects.filter(pk=OuterRef("current_version"))
    assigned = Exists(version.filter(assignments__isnull=False))
    opened = Exists(version.filter(readings__isnull=False))
    for_class = ExpressionWrapper(assigned | Q(visibility=Visibility.CLASSES), BooleanField())
    day = Coalesce("published", TruncDate("added_at"))
    waiting = Article.objects.on_shelf().exclude(current_version__aids__recipe__in=recipes)
    return waiting.order_by(for_class.desc(), opened.desc(), day.desc(), "-pk")


def _graded(version: ArticleVersion, document: Document, scores: Floats, logits: Floats) -> Aids:
    found = difficulty(document, scores)
    return Aids(
        version=version,
        difficulty=found,
        cefr="" if found is None else cefr_level(found),
        complexity=pack(scores),
        logits=pack(logits),
    )


@cache
def _feature_model() -> ComplexityModel:
    return COMPLEXITY.load("light")
