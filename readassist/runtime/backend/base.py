"""Django's PostgreSQL backend, with a pool that is healthy straight after a server restart."""

import select
from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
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
    """The only thing that a server says on an idle connection is goodbye."""
    poller = select.poll()
    poller.register(socket, select.POLLIN)
    return bool(poller.poll(None if wait else 0))
