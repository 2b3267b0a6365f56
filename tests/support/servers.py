"""Real servers on loopback, as fixtures: PostgreSQL, Redis and an S3 store."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

from readassist.runtime.home import socket_folder
from readassist.runtime.postgres import EmbeddedPostgres
from tests.runtime.probing import eventually
from tests.support.site import free_port, is_listening
from tests.support.tools import missing

_SEAWEED_PORTS = ("master", "volume", "filer", "s3")


@pytest.fixture(scope="module")
def elsewhere(tmp_path_factory):
    return tmp_path_factory.mktemp("elsewhere")


@pytest.fixture(scope="module")
def database_url(elsewhere):
    """An account without special rights, with names that need quoting."""
    host = str(socket_folder(elsewhere))
    with EmbeddedPostgres(elsewhere).in_use():
        with psycopg.connect(host=host, user="readassist", dbname="postgres") as admin:
            admin.autocommit = True
            admin.execute('CREATE USER "the site"')
            admin.execute('CREATE DATABASE "its data" OWNER "the site"')
        yield f"postgresql://the%20site:a%20b%27c@/its%20data?host={quote(host)}"


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        missing("redis-server")
    server = Redis(tmp_path)
    yield server.start()
    server.stop()


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        arguments = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(arguments, cwd=self.folder, stdout=subprocess.PIPE)
        assert any(b"Ready to accept" in line for line in self.process.stdout)
        return self

    def stop(self):
        self.process.terminate()
        self.process.communicate()


@pytest.fixture
def s3(tmp_path):
    """The variables that lead to a new bucket of a SeaweedFS, and a function that lists it."""
    import boto3

    places = os.pathsep.join([os.environ["PATH"], str(Path(sys.prefix) / "seaweedfs/bin")])
    if not (weed := shutil.which("weed", path=places)):
        missing("SeaweedFS's weed")
    (folder := tmp_path / "s3").mkdir()
    keys = {"accessKey": "site", "secretKey": "only for tests"}
    identity = {"name": "site", "credentials": [keys], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    ports = {f"{name}.port{kind}": free_port() for name in _SEAWEED_PORTS for kind in ("", ".grpc")}
    options = ports | {
        **{"ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.port.iceberg": 0, "dir": folder},
        **{"s3.config": folder / "s3.json", "master.volumeSizeLimitMB": 50},
        **{"master.telemetry": "false", "volume.minFreeSpace": 0},
    }
    env = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": keys["accessKey"],
        "AWS_SECRET_ACCESS_KEY": keys["secretKey"],
        "AWS_EC2_METADATA_DISABLED": "true",
        "READASSIST_STORAGE_URL": "s3://school/site",
    }
    client = boto3.client(
        "s3",
        "us-east-1",
        **{name.lower(): env[name] for name in list(env)[1:3]},
        endpoint_url=env["AWS_ENDPOINT_URL"],
    )

    def stored():
        return [each["Key"] for each in client.list_objects_v2(Bucket="school").get("Contents", [])]

    command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            assert eventually(lambda: is_listening(ports["s3.port"]), seconds=90)
            client.create_bucket(Bucket="school")
            yield env, stored
        finally:
            server.kill()
