"""A throw-away MariaDB on loopback, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

START_SECONDS = 60


def program(name: str) -> str:
    found = shutil.which(name, path=os.environ.get("PATH", "") + ":/usr/sbin")
    if not found:
        raise RuntimeError(f"there is no {name}; install scripts/packages/test-sql.txt")
    return found


@dataclass(frozen=True)
class Server:
    port: int
    socket: Path

    def client(self, database: str = "") -> list[str]:
        """The command line of a client that is logged in as root."""
        options = ["--no-defaults", "-uroot", "-BNn", "--default-character-set=utf8mb4"]
        return [program("mariadb"), *options, "-S", str(self.socket), *filter(None, [database])]

    def run(self, sql: str, database: str = "") -> str:
        done = subprocess.run(
            self.client(database), input=sql, capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode != 0:
            raise RuntimeError(done.stderr[-2000:])
        return done.stdout


def wait_until_ready(server: Server, process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            server.run("SELECT 1")
            return
        except RuntimeError:
            time.sleep(0.05)
    raise RuntimeError(f"MariaDB did not start:\n{log.read_text()}")


@contextmanager
def mariadb(options: Sequence[str] = ()) -> Iterator[Server]:
    with tempfile.TemporaryDirectory(prefix="rowcast-mariadb-") as scratch, socket.socket() as held:
        folder = Path(scratch)
        shared = [
            "--no-defaults",
            *(["--user=root"] if os.geteuid() == 0 else []),
            f"--datadir={folder}/data",
            f"--tmpdir={folder}",
            "--skip-name-resolve",
            "--innodb-log-file-size=16M",
        ]
        install = [program("mariadb-install-db"), *shared, "--skip-test-db"]
        subprocess.run(
            [*install, "--auth-root-authentication-method=normal"], capture_output=True, check=True
        )
        # Bound but not listening, it keeps the port from everyone but the server.
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        server = Server(held.getsockname()[1], folder / "socket")
        command = [
            program("mariadbd"),
            *shared,
            f"--socket={server.socket}",
            f"--pid-file={folder}/pid",
            "--bind-address=127.0.0.1",
            f"--port={server.port}",
            "--innodb-flush-log-at-trx-commit=0",
            "--sync-frm=0",
            *options,
        ]
        log = folder / "log"
        with log.open("wb") as output, subprocess.Popen(command, stderr=output) as process:
            try:
                wait_until_ready(server, process, log)
                yield server
            finally:
                process.kill()
