"""The production web server."""

import gc
import os
import resource
import shutil
import socket
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management import call_command
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from readassist.runtime import database, network, processes
from readassist.runtime.home import StartupError

MAX_PROCESSES = 4  # Their pools and the workers' stay well inside Postgres's 100 connections.
# For each process. A browser keeps idle ones open, and past this a new one would have to wait.
MAX_CONNECTIONS, _OTHER_FILES = 8000, 200


def nearby(host: str) -> str:
    """Return the address at which this machine reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def site_url(host: str, port: int) -> str:
    """Return the site's address, for printed links."""
    name = f"[{nearby(host)}]" if ":" in host else nearby(host)
    return network.PUBLIC_URL or f"http://{name}:{port}"


def check_port_is_free(host: str, port: int) -> None:
    """Granian would quietly share a port with another server that allows it."""
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((host, port))
        except OSError as error:
            raise StartupError(
                f"Cannot listen on {host}, port {port}: {error.strerror}. "
                "Choose another with --host or --port."
            ) from error


def run_web_server(host: str, port: int) -> None:
    check_port_is_free(host, port)
    # Without `clear`, files older than the collected ones are skipped, as after a downgrade.
    call_command("collectstatic", interactive=False, clear=True, verbosity=0)
    shutil.rmtree(settings.METRICS_FOLDER, ignore_errors=True)
    database.disconnect()  # Connections cannot be shared with the forked processes.
    processes.bind_children()
    server = Granian(
        "readassist.wsgi",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=min(os.cpu_count() or 1, MAX_PROCESSES),
        blocking_threads=settings.WEB_THREADS,
        backpressure=_room_for_connections(),
        workers_kill_timeout=processes.GRACE_SECONDS - 2,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=_load)


def _room_for_connections() -> int:
    """Each is an open file, of which a process may usually have only 1,024 until it asks."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_CONNECTIONS + _OTHER_FILES
    allowed = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return allowed - _OTHER_FILES


def _load(module: str) -> Any:
    processes.follow_parent()
    application = import_module(module).application
    import_module(settings.ROOT_URLCONF)  # Spares the first visitor the wait.
    gc.freeze()  # Or every full collection would walk all that was imported.
    return application
