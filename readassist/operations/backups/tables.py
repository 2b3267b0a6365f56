"""The site's tables as PostgreSQL has them, whichever release made them."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import IO, Any

from psycopg import Connection
from psycopg.sql import SQL, Composable, Identifier

from readassist.operations.backups.archive import CHUNK_BYTES, Table

Session = Connection[Any]

MIGRATIONS = "django_migrations"
# Migrating fills these, so their rows are no sign that the site has been used.
_BOOKKEEPING = {MIGRATIONS, "django_content_type", "auth_permission"}
# A server's own settings must neither change how values are written nor cut the work short.
_SETTINGS = """
    SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0
"""
_IN_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())"


def applied_migrations(session: Session) -> list[str]:
    if session.execute("SELECT to_regclass(%s)", [MIGRATIONS]).fetchone() == (None,):
        return []
    return sorted(
        f"{app}.{name}" for app, name in session.execute("SELECT app, name FROM django_migrations")
    )


def names(session: Session) -> list[str]:
    """List the tables that are named after a migrated app. The operator may keep others."""
    found = session.execute(
        f"SELECT relname FROM pg_class WHERE relkind = 'r' AND relnamespace = {_IN_SCHEMA}"
    ).fetchall()
    prefixes = _prefixes(session)
    return sorted(name for (name,) in found if name in _BOOKKEEPING or name.startswith(prefixes))


def hold_data(session: Session) -> bool:
    return any(
        session.execute(SQL("SELECT 1 FROM {} LIMIT 1").format(Identifier(name))).fetchone()
        for name in set(names(session)) - _BOOKKEEPING
    )


def prepare_transaction(session: Session, locked: list[str], mode: str) -> None:
    """Neither statement takes the transaction's snapshot, so that comes after the locks."""
    session.execute(_SETTINGS, prepare=False)
    if locked:
        session.execute(SQL("LOCK TABLE {} IN {} MODE").format(_listed(locked), SQL(mode)))


def describe(session: Session, name: str) -> Table:
    columns = session.execute(
        """
        SELECT attname,
            pg_sequence_last_value(pg_get_serial_sequence(attrelid::regclass::text, attname))
        FROM pg_attribute
        WHERE attrelid = quote_ident(%s)::regclass
            AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
        ORDER BY attnum
        """,
        [name],
    ).fetchall()
    return Table([name for name, _ in columns], {name: last for name, last in columns if last})


def read(session: Session, name: str, table: Table) -> Generator[bytes, None, None]:
    statement = SQL("COPY {} ({}) TO STDOUT").format(Identifier(name), _listed(table.columns))
    chunk = bytearray()
    with session.cursor().copy(statement) as copy:
        for row in copy:
            chunk += row
            if len(chunk) >= CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
    yield bytes(chunk)


def drop_all(session: Session) -> None:
    """Drop the site's tables, without CASCADE so that an operator's own view is not lost."""
    functions = session.execute(
        f"SELECT proname, oid::regprocedure::text FROM pg_proc WHERE pronamespace = {_IN_SCHEMA}"
    ).fetchall()
    prefixes = _prefixes(session)
    if found := names(session):
        session.execute(SQL("DROP TABLE {}").format(_listed(found)))
    for name, signature in functions:
        if name.startswith(prefixes):
            session.execute(f"DROP FUNCTION {signature}")


@contextmanager
def emptied_for_loading(session: Session, tables: list[str]) -> Iterator[None]:
    """Checking keys and building indexes once at the end is much faster than row by row."""
    among = "(SELECT quote_ident(unnest(%s::text[]))::regclass)"
    steps = session.execute(
        f"""
        SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
            format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s',
                conrelid::regclass, conname, pg_get_constraintdef(oid))
        FROM pg_constraint WHERE contype IN ('f', 'u') AND conrelid IN {among} ORDER BY contype
        """,
        [tables],
    ).fetchall()
    steps += session.execute(
        f"""
        SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
        FROM pg_index WHERE indrelid IN {among} AND NOT EXISTS (
            SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype <> 'f'
        )
        """,
        [tables],
    ).fetchall()
    for remove, _ in steps:
        session.execute(remove)
    session.execute(SQL("TRUNCATE {}").format(_listed(tables)))
    yield
    for _, put_back in reversed(steps):
        session.execute(put_back)
    session.execute(SQL("ANALYZE {}").format(_listed(tables)))


def load(session: Session, name: str, table: Table, text: IO[bytes]) -> None:
    statement = SQL("COPY {} ({}) FROM STDIN").format(Identifier(name), _listed(table.columns))
    with session.cursor().copy(statement) as copy:
        while chunk := text.read(CHUNK_BYTES):
            copy.write(chunk)


def advance_sequences(session: Session, name: str, sequences: dict[str, int]) -> None:
    present = describe(session, name)
    for column, last in sequences.items():
        if column in present.columns and last > present.sequences.get(column, 0):
            session.execute(
                "SELECT setval(pg_get_serial_sequence(quote_ident(%s), %s), %s)",
                [name, column, last],
            )


def _prefixes(session: Session) -> tuple[str, ...]:
    return tuple({f"{each.partition('.')[0]}_" for each in applied_migrations(session)})


def _listed(identifiers: list[str]) -> Composable:
    return SQL(", ").join(map(Identifier, identifiers))
