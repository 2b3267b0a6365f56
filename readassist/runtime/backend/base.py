"""Django's PostgreSQL backend, for bound parameters and a pool that outlives a restart."""

import select
from typing import Any

from django.db.backends.postgresql import base, operations

# PostgreSQL takes 65,535 parameters in one statement, which may have a few besides its list.
_MOST_PARAMETERS = 60_000


class DatabaseOperations(operations.DatabaseOperations):
    def bulk_batch_size(self, fields: Any, objs: Any) -> int:
        """Split bulk inserts and cascading deletes, which Django would send in one statement."""
        return _MOST_PARAMETERS // max(len(fields), 1)


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Skip connections that the server has hung up on.

        The pool's own check costs every request a round trip, and it sleeps between one dead
        connection and the next, so that requests time out although the server is back.
        """
        connection = super().get_new_connection(conn_params)
        while self.pool and has_hung_up(connection.fileno()):
            connection.close()
            self.pool.putconn(connection)
            connection = super().get_new_connection(conn_params)
        return connection


def has_hung_up(socket: int, *, wait: bool = False) -> bool:
    """Say whether the server has hung up: goodbye is all it says on an idle connection."""
    poller = select.poll()
    poller.register(socket, select.POLLIN)
    return bool(poller.poll(None if wait else 0))
