"""What a restore keeps as it is now: who may sign in and see what, and the log of exports.

The present site may be of an earlier release, so it is read by columns and not as model instances.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model, Q

from readassist.accounts.models import AgeOfConsent, User
from readassist.classrooms.models import Classroom, Member
from readassist.library.models import Article, Visibility
from readassist.privacy.models import Safeguard, digest_of
from readassist.research.models import Export, Status

Row = dict[str, Any]
Teaching = Classroom.teachers.through


class Guarded(NamedTuple):
    """`identity` names a row on any copy of the site. Its id alone may be another site's."""

    model: type[Model]
    identity: tuple[str, ...]
    columns: tuple[str, ...]
    rows: Q = Q()

    def key(self, row: Row) -> str:
        return digest_of(" ".join([self.model._meta.label, *(str(row[c]) for c in self.identity)]))


_ACCOUNTS = Guarded(
    User,
    ("research_id",),
    ("password", "recovery_digest", "role", "under_16", "age_confirmed", "last_login"),
)
_CLASSES = Guarded(Classroom, ("id", "created_at"), ("code", "is_joinable", "is_archived"))
_PUPILS = Guarded(Member, ("id", "joined_at"), ("left_at", "was_removed", "password_reset_at"))
_ARTICLES = Guarded(
    Article,
    ("id", "added_at"),
    ("flags", "flags_corrected", "is_archived"),
    Q(visibility=Visibility.PUBLIC) & (Q(flags_corrected=True) | Q(is_archived=True)),
)
_GUARDED = (_ACCOUNTS, _CLASSES, _PUPILS, _ARTICLES)


class Present(NamedTuple):
    """`states` are by `Guarded.key`. The key of a teacher in a class joins the two rows' keys."""

    states: dict[str, Row]
    age_of_consent: list[Row]
    exports: list[Row]


def read_present() -> Present:
    states = {row["key"]: row["state"] for row in _rows(Safeguard, ("key", "state"))}
    for kind in _GUARDED:
        for row in _rows(kind.model, kind.identity + kind.columns, kind.rows):
            states[kind.key(row)] = {name: row[name] for name in kind.columns if name in row}
    states |= {key: {} for key, _ in _teaching()}
    return Present(states, _rows(AgeOfConsent, ("id", "years")), _exports())


def keep(present: Present) -> bool:
    """Put the present state over the restored rows, and say whether that was the newer one."""
    _keep_exports(present.exports)
    if _backup_is_newer(present.states):
        return False
    states = present.states or dict(Safeguard.objects.values_list("key", "state"))
    unused = dict(states)
    for kind in _GUARDED:
        for row in _rows(kind.model, ("id", *kind.identity, *kind.columns)):
            state = unused.pop(kind.key(row), {})
            if changes := {name: value for name, value in state.items() if row[name] != value}:
                kind.model._default_manager.filter(pk=row["id"]).update(**changes)
    _keep_teachers(present.states, unused)
    Safeguard.objects.all().delete()
    Safeguard.objects.bulk_create(Safeguard(key, state) for key, state in unused.items())
    for row in present.age_of_consent:
        AgeOfConsent(**row).save()
    return True


def _backup_is_newer(states: dict[str, Row]) -> bool:
    """Tell a move onto an old copy of the site, by a sign-in that this copy has never seen."""
    to_time = User._meta.get_field("last_login").to_python
    for row in _rows(User, ("research_id", "last_login"), ~Q(last_login=None)):
        if state := states.get(_ACCOUNTS.key(row)):
            here = to_time(state["last_login"])
            if here is None or (row["last_login"] - here).total_seconds() > 1:
                return True
    return False


def _keep_teachers(states: dict[str, Row], unused: dict[str, Row]) -> None:
    """Take out those who no longer teach a class, and put in those who now do."""
    for key, row in _teaching():
        unused.pop(key, None)
        if key not in states and all(part in states for part in key.split()):
            Teaching.objects.filter(**row).delete()
    classes, people = ({key: pk for pk, key in _keys(k).items()} for k in (_CLASSES, _ACCOUNTS))
    for key in [*unused]:
        classroom, _, teacher = key.partition(" ")
        if classroom in classes and teacher in people:
            Teaching.objects.create(classroom_id=classes[classroom], user_id=people[teacher])
            del unused[key]


def _teaching() -> Iterator[tuple[str, Row]]:
    classes, people = _keys(_CLASSES), _keys(_ACCOUNTS)
    for row in _rows(Teaching, ("classroom_id", "user_id")):
        yield f"{classes[row['classroom_id']]} {people[row['user_id']]}", row


def _exports() -> list[Row]:
    """Read the log, with people's keys in the place of their ids."""
    people, learners = _keys(_ACCOUNTS), defaultdict(list)
    for row in _rows(Export.learners.through, ("export_id", "user_id")):
        learners[row["export_id"]].append(people[row["user_id"]])
    return [
        row | {"by_id": people.get(row["by_id"]), "learners": learners[row["id"]]}
        for row in _rows(Export, tuple(each.attname for each in Export._meta.fields))
    ]


def _keep_exports(present: list[Row]) -> None:
    """Join the present log to the backup's. A withdrawal in either stands."""
    people = {key: pk for pk, key in _keys(_ACCOUNTS).items()}
    restored = Export.objects.in_bulk()
    by_time = {export.at: export for export in restored.values()}
    for row in present:
        learners = [people[key] for key in row.pop("learners") if key in people]
        export = Export(**row | {"by_id": people.get(row["by_id"])})
        if same := by_time.get(export.at):
            export.pk, export.by_id = same.pk, export.by_id or same.by_id
            export.downloads = max(export.downloads, same.downloads)
            export.is_replaced |= same.is_replaced
            if same.status == Status.WITHDRAWN:
                export.status = same.status
        elif export.pk in restored:
            export.pk = None
        export.save()
        export.learners.add(*learners)


def _keys(kind: Guarded) -> dict[int, str]:
    return {row["id"]: kind.key(row) for row in _rows(kind.model, ("id", *kind.identity))}


def _rows(model: type[Model], columns: tuple[str, ...], which: Q | None = None) -> list[Row]:
    """Read those of these columns that the table has, or nothing if there is no such table."""
    with connection.cursor() as cursor:
        query = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(%s)"
        cursor.execute(query, [model._meta.db_table])
        found = {name for (name,) in cursor.fetchall()}
    rows = model._default_manager.filter(which or Q())
    return [dict(row) for row in rows.values(*found.intersection(columns))] if found else []
