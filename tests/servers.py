"""Real servers on loopback, which the tests and benchmarks start and stop."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import httpx
import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(is_ready, process, log):
    while True:
        with suppress(httpx.TransportError):
            if is_ready():
                return
        assert process.poll() is None, log.read_text()
        time.sleep(0.1)


@contextmanager
def running(command, environment=None, **options):
    """The process, with its `log`. It and its children are killed at the end."""
    with tempfile.NamedTemporaryFile() as log:
        own = os.environ | (environment or {})
        process = subprocess.Popen(command, env=own, stdout=log, stderr=log, start_new_session=True, **options)
        process.log = Path(log.name)
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextmanager
def serving(*arguments, **environment):
    """`shelftalk serve`, with its `url`."""
    with running(
        [sys.executable, "-m", "shelftalk", "serve", "--port", "0", *map(str, arguments)], environment
    ) as server:
        wait_until(lambda: "shelftalk is at" in server.log.read_text(), server, server.log)
        server.url = re.search(r"is at (http://\S+)/", server.log.read_text())[1]
        wait_until(lambda: httpx.get(f"{server.url}/healthz").is_success, server, server.log)
        yield server


@contextmanager
def chroma(folder, port):
    command = [
        Path(sys.executable).with_name("chroma"),
        "run",
        "--path",
        folder,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with running(command) as server:
        wait_until(lambda: httpx.get(f"http://127.0.0.1:{port}/api/v2/heartbeat").is_success, server, server.log)
        yield f"http://127.0.0.1:{port}"


def postgres_programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


class Postgres:
    """A cluster of its own, in a temporary folder."""

    def __init__(self, *, flushing=True):
        """Without `flushing` it is quicker, and still survives the kill of any process."""
        self._flushing = flushing
        self.port, self._folder = free_port(), tempfile.mkdtemp(prefix="shelftalk-postgres-")
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)

    def __enter__(self):
        self._run("initdb", "--username=shelftalk", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder} -c max_connections=300 -c fsync={self._flushing}"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self):
        """Its URL."""
        home, name = f"postgresql://shelftalk@127.0.0.1:{self.port}", f"store_{uuid4().hex}"
        with psycopg.connect(f"{home}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{home}/{name}"

    def _run(self, program, *arguments):
        command = [postgres_programs() / program, "-D", self._folder, *arguments]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":  # python tests/servers.py COMMAND...: runs it with a database of its own
    with Postgres() as cluster:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"SHELFTALK_DATABASE_URL": cluster.new_database()}))
