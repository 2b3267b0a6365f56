"""Growing a site by copying its rows inside the database."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

# Copy `n` of an article, and of its version, has an id that is `n` strides higher.
STRIDE = 1000


def copy_articles(total: int) -> int:
    """Each copy has another date and a slightly different hardness. Returns how many each has."""
    from readassist.annotations.models import Aids, Example, Scores, Sentence
    from readassist.browse.models import Listing, SearchEntry
    from readassist.library.models import Article, ArticleVersion

    ids = ("article_id", "version_id", "current_version_id")
    changes = {name: f"{name} + n * {STRIDE}" for name in ids} | {
        "fingerprint": "md5(fingerprint || n)",
        "published": "published - n * 30",
        "hardness": "hardness * (0.98 + 0.04 * random())",
        "score": "score * (0.9 + 0.2 * random())",
        "is_sample": "false",
    }
    copies = total // Article.objects.count()
    with _loading() as cursor:
        for model in (Article, ArticleVersion):
            _copy(cursor, model, copies, changes | {"id": f"id + n * {STRIDE}"})
        for derived in (Scores, Aids, Example, Sentence, Listing, SearchEntry):
            _copy(cursor, derived, copies, changes)
    return copies


def copy_learner(learner: Any, count: int, article_copies: int = 0) -> None:
    """Each new learner has read other copies of the same articles. Their rows are interleaved."""
    from readassist.reading.models import Answer, Check, LevelEstimate
    from readassist.vocabulary.models import Item

    person = {type(learner): "pk", Check: "learner", Answer: "given_in__learner"}
    person |= {LevelEstimate: "learner", Item: "learner"}
    which = f"mod(hashint8(%s * {count} + n) & 2147483647, {article_copies + 1})"
    _copy_rows_of(learner, person | _log_tables(), count, which)


def repeat_readings(learner: Any, times: int) -> None:
    """The learner has also read this many copies of each of their articles."""
    _copy_rows_of(learner, _log_tables(), times, "n + 0 * %s")


def _log_tables() -> dict[Any, str]:
    from readassist.reading.models import Event, Evidence, Reading
    from readassist.vocabulary.models import Meeting

    return {Reading: "learner", Event: "learner", Evidence: "learner", Meeting: "item__learner"}


def _copy_rows_of(learner: Any, tables: Mapping[Any, str], count: int, which_copy: str) -> None:
    """`which_copy` is SQL that turns a reading's id into a number of strides."""
    highest = {model: model.objects.order_by("pk").values_list("pk").last() for model in tables}

    def renumbered(column: str, model: Any) -> str:
        return f"{highest[model][0]} + {column} * {count} + n"

    with _loading() as cursor:
        for model, person in tables.items():
            strides = which_copy % ("id" if model.__name__ == "Reading" else "reading_id")
            changes = {
                "username": "username || '-' || n",
                "research_id": "left(md5(research_id || n), 16)",
                "client_id": "gen_random_uuid()",
                **{at: f"{at} + {STRIDE} * ({strides})" for at in ("article_id", "version_id")},
                "id": renumbered("id", model),
            }
            for field in model._meta.fields:
                if field.related_model in tables:
                    changes[field.column] = renumbered(field.column, field.related_model)
            own = model.objects.filter(**{person: learner.pk}).values_list("pk", flat=True)
            _copy(cursor, model, count, changes, list(own))


def _copy(
    cursor: Any, model: Any, count: int, changes: Mapping[str, str], only: list[int] | None = None
) -> None:
    from django.core.management.color import no_style

    table, key = model._meta.db_table, model._meta.pk.column
    columns = [f.column for f in model._meta.fields if f.column != "id" or "id" in changes]
    values = ", ".join(changes.get(name, f'"{name}"') for name in columns)
    names = ", ".join(f'"{name}"' for name in columns)
    rows = table if only is None else f"(SELECT * FROM {table} WHERE {key} = ANY(%s) ORDER BY 1) t"
    # The series depends on the row only so that each row's copies come together.
    cursor.execute(
        f"INSERT INTO {table} ({names}) SELECT {values} "
        f"FROM {rows}, generate_series(1, {count} + 0 * {key}::int) n",
        None if only is None else [only],
    )
    for reset in cursor.db.ops.sequence_reset_sql(no_style(), [model]):
        cursor.execute(reset)


@contextmanager
def _loading() -> Iterator[Any]:
    from django.db import connection, transaction

    with connection.cursor() as cursor:
        with transaction.atomic():
            # Checking each new row's foreign keys would take most of the time.
            cursor.execute("SET LOCAL session_replication_role = replica")
            yield cursor
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")
