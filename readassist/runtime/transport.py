"""Kombu's Postgres transport, on the site's own database and with the queues made in advance."""

from typing import Any

from django.db import connection
from kombu.transport import pgmq as kombu_pgmq
from pgmq import PGMQueue, install_pgmq_from_sql
from psycopg import Connection
from psycopg.conninfo import make_conninfo
from psycopg_pool import ConnectionPool


def install(session: Connection[Any], queues: list[str]) -> None:
    """Create whatever is missing. The caller keeps other installers out."""
    with session.transaction():
        if session.execute("SELECT to_regnamespace('pgmq')").fetchone() == (None,):
            install_pgmq_from_sql(conn=session)
        existing = {name for (name,) in session.execute("SELECT queue_name FROM pgmq.meta")}
        for queue in set(queues) - existing:
            session.execute("SELECT pgmq.create(%s)", [queue])
            session.execute("SELECT pgmq.enable_notify_insert(%s, 0)", [queue])


class Channel(kombu_pgmq.Channel):
    """Kombu would rebuild a queue's trigger from every process, locking its table each time."""

    def _new_queue(self, queue: str, **kwargs: Any) -> None:
        pass

    def _maybe_enable_notify(self, queue: str, queue_name: str | None = None) -> None:
        self.connection._register_notify_queue(self._queue_name(queue))


class Transport(kombu_pgmq.Transport):
    """pgmq rebuilds a connection string without quoting and without options such as sslmode."""

    Channel = Channel

    def _create_pgmq_client(self) -> PGMQueue:
        pool = ConnectionPool(
            _conninfo(),
            min_size=1,
            max_size=1,
            timeout=2,
            reconnect_timeout=1,
            check=ConnectionPool.check_connection,
            open=True,
        )
        return _Client(pool=pool, conn_string=None, init_extension=False)

    def _get_notify_waiter(self) -> Any:
        if self._notify_waiter is None:
            self._notify_waiter = kombu_pgmq._NotifyWaiter(_conninfo())
        return self._notify_waiter


class _Client(PGMQueue):  # type: ignore[no-untyped-call]
    def close(self) -> None:
        """pgmq leaves open a pool that it was given."""
        if self.pool:
            self.pool.close()


def _conninfo() -> str:
    parameters = connection.get_connection_params()
    del parameters["prepare_threshold"]  # psycopg's own, and unknown to libpq.
    return make_conninfo("", **{k: v for k, v in parameters.items() if isinstance(v, str | int)})
