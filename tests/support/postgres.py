"""A real PostgreSQL that is thrown away: one server for each pytest process, and a new database for each test.

With FOOTWORK_TEST_POSTGRES=1, the tests that do not ask for it run on it too.
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support.needs import require

FOR_ALL = bool(os.environ.get("FOOTWORK_TEST_POSTGRES"))
PASSWORD = "made-up-database-password"
# The zone is an odd one, to show up any time that is read as if it were UTC.
_SETTINGS = ("fsync=off", "shared_buffers=16MB", "unix_socket_directories=", "timezone=Asia/Kathmandu")


def programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


class PostgresServer:
    def __enter__(self):
        # It will not run as root, and nobody else may enter pytest's own folders.
        self._folder = Path(tempfile.mkdtemp(prefix="footwork-postgres-"))
        self._as = {"cwd": self._folder}
        (self._folder / "password").write_text(PASSWORD)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            self._as |= {"user": "nobody", "extra_groups": []}
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, "nobody")
        options = ["-U", "footwork", "--pwfile=password", "-A", "password", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([programs() / "initdb", *options, "data"], check=True, capture_output=True, **self._as)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        import psycopg

        command = [programs() / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(self.port)]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen([*command, *(f"--{each}" for each in _SETTINGS)], stderr=log, **self._as)
        while True:
            try:
                return self.sql("SELECT 1")
            except psycopg.OperationalError:
                assert self._process.poll() is None, (self._folder / "log").read_text()
                time.sleep(0.05)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()

    def url(self, name):
        return f"postgresql://footwork:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def sql(self, statement, values=None, database="postgres"):
        import psycopg

        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(statement, values)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, options=""):
        self.sql(f"CREATE DATABASE {(name := f'test_{uuid4().hex}')} {options}")
        return Database(self, name)


class Database:
    def __init__(self, server, name):
        self.server, self.name, self.url = server, name, server.url(name)
        self.env = {"FOOTWORK_DATABASE_URL": self.url}

    def sql(self, statement, values=None):
        return self.server.sql(statement, values, self.name)

    def drop(self):
        self.server.sql(f"DROP DATABASE {self.name} WITH (FORCE)")


@pytest.fixture(scope="session")
def postgres_server():
    require("PostgreSQL", programs())
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """An empty database, which FOOTWORK_DATABASE_URL names for the length of the test."""
    database = postgres_server.new_database()
    monkeypatch.setenv("FOOTWORK_DATABASE_URL", database.url)
    yield database
    database.drop()


@pytest.fixture(scope="session")
def shared_database(request):
    """The variables for an app that outlasts one test."""
    return request.getfixturevalue("postgres_server").new_database().env if FOR_ALL else {}


@pytest.fixture(autouse=True)
def chosen_database(request):
    if not FOR_ALL or request.node.get_closest_marker("own_database"):
        return
    if "shared_app" in request.fixturenames:
        url = request.getfixturevalue("shared_database")["FOOTWORK_DATABASE_URL"]
        request.getfixturevalue("monkeypatch").setenv("FOOTWORK_DATABASE_URL", url)
    else:
        request.getfixturevalue("postgres")
