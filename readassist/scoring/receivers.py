from readassist.library.models import ArticleVersion
from readassist.runtime.queue import enqueue
from readassist.scoring import scorer, tasks, versions
from readassist.scoring.models import SHIPPED


def score_new_version(version: ArticleVersion, **_: object) -> None:
    """The shipped model scores at once, so an article can be read with the workers down."""
    shipped = versions.built_in_version(SHIPPED)
    scorer.score(shipped, [version])
    if not shipped.is_active:
        enqueue(tasks.score_version, version.pk)


def register_shipped_model(**_: object) -> None:
    versions.built_in_version(SHIPPED)
