"""The embedded PostgreSQL server, shared by every process that uses one data folder."""

import os
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from psycopg import pq
from psycopg.conninfo import make_conninfo

from readassist.runtime import filelocks, home
from readassist.runtime.home import StartupError
from readassist.runtime.postgres_launcher import Launcher

PORT = 5432  # Only a part of the socket's name: the server does not listen on TCP.
PATIENCE_SECONDS = 120  # Long enough to replay the write-ahead log after a crash.
INITDB_OPTIONS = (
    "--username=readassist",
    "--auth=trust",  # The socket's folder is private.
    "--encoding=UTF8",
    "--locale=C",
    # The C locale alone would leave lower('É') unchanged.
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
)
SERVER_OPTIONS = (
    # Failed statements would put learners' data in the log.
    "--log_min_messages=fatal",
    "--log_min_error_statement=panic",
    # The default suits a spinning disk, and scans tables where an index is quicker.
    "--random_page_cost=1.1",
    # Pages are short queries: starting helpers for one costs more than it saves.
    "--max_parallel_workers_per_gather=0",
    "--jit=off",
)


class EmbeddedPostgres:
    """Three file locks keep order.

    `users` is shared by the processes that need the server, `control` is held to start or stop
    it, and `alive` is inherited by the server's own processes. Unlike a process id in a file,
    `alive` cannot go stale.
    """

    def __init__(self, home_folder: Path) -> None:
        self._home = home_folder
        self._folder = home_folder / "postgres"
        self._data = self._folder / "data"
        self._log = self._folder / "server.log"
        self._users = self._folder / "users.lock"
        self._control = self._folder / "control.lock"
        self._alive = self._folder / "alive.lock"
        self._socket = home.socket_folder(home_folder)
        self._socket_file = self._socket / f".s.PGSQL.{PORT}"
        self._scratch = self._socket.parent
        self._launcher = Launcher(self._socket)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Start the server if need be, and stop it afterwards unless another process uses it."""
        home.create(self._home)
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._launcher.admit_server_only(self._folder)
        with ExitStack() as stack:
            stack.callback(self._stop_if_unused)
            stack.enter_context(filelocks.shared(self._users))
            self.ensure_running()
            yield

    def is_alive(self) -> bool:
        with filelocks.exclusive(self._control):
            return filelocks.is_held(self._alive) and self._socket_file.exists()

    def ensure_running(self) -> None:
        with filelocks.exclusive(self._control):
            self._launcher.claim_socket_folder()
            if not self._socket_file.exists():
                self._shut_down()  # A server whose socket was deleted is of no use.
            launched = False
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not self._is_ready():
                alive = filelocks.is_held(self._alive)
                if (launched and not alive) or time.monotonic() > deadline:
                    raise self._failure("did not start")
                if not alive:
                    self._launch()
                    launched = True
                time.sleep(0.01)

    def _is_ready(self) -> bool:
        address = make_conninfo(
            host=str(self._socket), port=PORT, user="readassist", dbname="postgres"
        )
        return pq.PGconn.ping(address.encode()) == pq.Ping.OK

    def _launch(self) -> None:
        with open(self._log, "wb", opener=_private) as log:
            if not self._data.exists():
                self._initialise(log.fileno())
            # No server is alive, but Postgres would believe these if the id had been reused.
            (self._data / "postmaster.pid").unlink(missing_ok=True)
            Path(f"{self._socket_file}.lock").unlink(missing_ok=True)
            options = ("-h", "", "-k", str(self._socket), "-p", str(PORT))
            server = self._run("postgres", self._data, (*options, *SERVER_OPTIONS), log.fileno())
        threading.Thread(target=server.wait, name="reap-postgres", daemon=True).start()

    def _initialise(self, log: int) -> None:
        """Build the cluster beside its place, so that an interruption leaves no half of one."""
        draft = self._folder / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        with self._run("initdb", draft, INITDB_OPTIONS, log) as initdb:
            if initdb.wait():
                raise self._failure("could not create its database")
        draft.rename(self._data)

    def _run(
        self, program: str, data: Path, options: tuple[str, ...], log: int
    ) -> subprocess.Popen[bytes]:
        # systemd clears old files out of /tmp, but not from a folder that is locked.
        with filelocks.exclusive(self._alive) as alive, filelocks.shared(self._scratch) as kept:
            return self._launcher.start(program, data, options, log=log, inherit=[alive, kept])

    def _stop_if_unused(self) -> None:
        with filelocks.exclusive(self._control):
            if filelocks.is_held(self._users):
                return
            self._shut_down()
            if not filelocks.is_held(self._alive):
                shutil.rmtree(self._scratch, ignore_errors=True)

    def _shut_down(self) -> None:
        with suppress(FileNotFoundError, IndexError, ValueError, psutil.Error):
            server = psutil.Process(int((self._data / "postmaster.pid").read_bytes().split()[0]))
            if str(self._socket) not in server.cmdline():
                return
            server.send_signal(signal.SIGINT)  # A "fast" shutdown: disconnect, checkpoint, exit.
            deadline = time.monotonic() + PATIENCE_SECONDS
            while filelocks.is_held(self._alive) and time.monotonic() < deadline:
                time.sleep(0.01)

    def _failure(self, what: str) -> StartupError:
        lines = self._log.read_text(errors="replace").strip().splitlines() or ["no message"]
        causes = [line for line in lines if any(w in line for w in ("FATAL", "PANIC", "error:"))]
        return StartupError(f"PostgreSQL {what}: {(causes or lines)[-1]} (see {self._log}).")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
