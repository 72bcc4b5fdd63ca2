"""Real PostgreSQL, Redis and S3 servers on loopback, for tests and benchmarks to start, stop and kill."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, ClassVar, Self

import boto3
import psycopg
import redis
from botocore.config import Config

from sayso.running.sandbox import START_SECONDS, free_port

# Production generates no key.
KEYS = {name: secrets.token_hex(32) for name in ("SAYSO_ENCRYPTION_KEYS", "SAYSO_SECRET_KEY")}


def find_program(name: str) -> str | None:
    """Also where `make servers` and Debian put it."""
    elsewhere = [
        Path(sys.prefix, "servers/bin"),
        Path("/usr/sbin"),
        *Path("/usr/lib/postgresql").glob("*/bin"),
    ]
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, elsewhere)]))


class Server(ABC):
    program: ClassVar[str]
    package: ClassVar[str]  # on conda-forge
    stop_signal: ClassVar[int] = signal.SIGKILL

    def __init__(self) -> None:
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix=f"sayso-{self.program}-"))
        self.user: str | None = None

    @classmethod
    def find(cls) -> str | None:
        return find_program(cls.program)

    @property
    @abstractmethod
    def settings(self) -> dict[str, str]:
        """The environment that points Sayso at this server."""

    @abstractmethod
    def arguments(self) -> list[str]: ...

    @abstractmethod
    def probe(self) -> None:
        """Raise unless the server is ready for use."""

    def start(self) -> None:
        if not (program := self.find()):
            raise FileNotFoundError(f"{self.program} is not installed.")
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                [program, *self.arguments()], cwd=self.folder, stdout=log, stderr=log, user=self.user
            )
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(Exception):
                return self.probe()
            time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"{self.program} did not start.\n{(self.folder / 'log').read_text()[-2000:]}")

    def stop(self) -> None:
        """Stop abruptly, as a crash would."""
        if self.process.poll() is None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def __enter__(self) -> Self:
        with ExitStack() as unless_it_starts:
            unless_it_starts.callback(shutil.rmtree, self.folder)
            self.start()
            unless_it_starts.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Server):
    program, package = "postgres", "postgresql"
    stop_signal = signal.SIGQUIT  # its immediate shutdown, which takes its children with it

    def __init__(self) -> None:
        super().__init__()
        self.password = secrets.token_hex(8)
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.user = "nobody"
            shutil.chown(self.folder, self.user)
        initdb = Path(self.find() or self.program).with_name("initdb")
        options = [
            "--username=sayso",
            "--auth=scram-sha-256",
            "--pwfile=password",
            "--encoding=UTF8",
            "--no-sync",
        ]
        subprocess.run(
            [initdb, *options, "data"], cwd=self.folder, user=self.user, check=True, capture_output=True
        )

    def url(self, database: str = "postgres") -> str:
        return f"postgres://sayso:{self.password}@127.0.0.1:{self.port}/{database}"

    @property
    def settings(self) -> dict[str, str]:
        """Each reading gives a new, empty database."""
        name = f"sayso_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return {"DATABASE_URL": self.url(name), **KEYS}

    def arguments(self) -> list[str]:
        return ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def probe(self) -> None:
        psycopg.connect(self.url()).close()


class PgBouncer(Server):
    """In transaction mode. Each transaction gets another connection, so that any state left on one shows."""

    program = "pgbouncer"  # conda-forge has none
    POOL = 3

    def __init__(self, postgres: Postgres) -> None:
        super().__init__()
        self._postgres, self.user = postgres, postgres.user
        if self.user:
            shutil.chown(self.folder, self.user)
        (self.folder / "users").write_text(f'"sayso" "{postgres.password}"\n')
        lines = [
            *("[databases]", f"* = host=127.0.0.1 port={postgres.port}", "[pgbouncer]"),
            *("listen_addr = 127.0.0.1", f"listen_port = {self.port}", "unix_socket_dir ="),
            *("auth_type = scram-sha-256", "auth_file = users"),
            *("pool_mode = transaction", "ignore_startup_parameters = options"),
            *("server_round_robin = 1", f"default_pool_size = {self.POOL}", f"min_pool_size = {self.POOL}"),
        ]
        (self.folder / "pgbouncer.ini").write_text("\n".join([*lines, ""]))

    @property
    def settings(self) -> dict[str, str]:
        direct = self._postgres.settings
        return direct | {"DATABASE_URL": self._through(direct["DATABASE_URL"])}

    def arguments(self) -> list[str]:
        return ["pgbouncer.ini"]

    def probe(self) -> None:
        psycopg.connect(self._through(self._postgres.url())).close()

    def _through(self, url: str) -> str:
        return url.replace(f":{self._postgres.port}/", f":{self.port}/")


class Redis(Server):
    program, package = "redis-server", "redis-server"

    @property
    def settings(self) -> dict[str, str]:
        return {"REDIS_URL": f"redis://127.0.0.1:{self.port}/0"}

    def arguments(self) -> list[str]:
        return ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def probe(self) -> None:
        redis.Redis("127.0.0.1", self.port).ping()

    def holds_messages(self) -> bool:
        return bool(redis.Redis("127.0.0.1", self.port).llen("work"))

    def consumers(self) -> int:
        return sum(client["cmd"] == "brpop" for client in redis.Redis("127.0.0.1", self.port).client_list())

    def flush(self) -> None:
        redis.Redis("127.0.0.1", self.port).flushall()


class S3(Server):
    """SeaweedFS."""

    program, package = "weed", "seaweedfs"

    def __init__(self) -> None:
        super().__init__()
        self._secret = secrets.token_hex(16)
        credentials = [{"accessKey": "sayso", "secretKey": self._secret}]
        identity = {
            "name": "sayso",
            "credentials": credentials,
            "actions": ["Admin", "Read", "Write", "List"],
        }
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("master.port", "volume.port", "filer.port")
        self._ports = {name: free_port() for part in parts for name in (part, f"{part}.grpc")}
        self._ports |= {"s3.port": self.port, "s3.port.grpc": free_port(), "s3.port.iceberg": 0}
        self.client: Any = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.port}",
            aws_access_key_id="sayso",
            aws_secret_access_key=self._secret,
            config=Config(retries={"total_max_attempts": 1}, read_timeout=10),
        )

    @property
    def settings(self) -> dict[str, str]:
        """Each reading gives a new, empty bucket."""
        bucket = f"sayso-{secrets.token_hex(4)}"
        self.client.create_bucket(Bucket=bucket)
        return {
            "SAYSO_S3_BUCKET": bucket,
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "sayso",
            "AWS_SECRET_ACCESS_KEY": self._secret,
            **KEYS,
        }

    def arguments(self) -> list[str]:
        return [
            *("-logdir=.", "server", "-dir=.", "-ip=127.0.0.1", "-s3", "-s3.config=s3.json"),
            *("-volume.max=200", "-master.volumeSizeLimitMB=512"),
            *(f"-{name}={port}" for name, port in self._ports.items()),
        ]

    def probe(self) -> None:
        with suppress(
            self.client.exceptions.BucketAlreadyExists, self.client.exceptions.BucketAlreadyOwnedByYou
        ):
            self.client.create_bucket(Bucket="probe")
        self.client.put_object(Bucket="probe", Key="probe", Body=secrets.token_bytes(10_000))

    def stop(self) -> None:
        super().stop()
        for port in self._ports.values():  # no option moves all its sockets
            for socket in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                socket.unlink()


if __name__ == "__main__":
    packages = {kind.program: kind.package for kind in (Postgres, Redis, S3)} | {"verapdf": "verapdf"}
    print(*(package for program, package in packages.items() if not find_program(program)))
