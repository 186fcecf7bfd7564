"""Benchmarks the service, with wrk as the load generator."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from harness import DEEDBOOK, Command, create_java_command, print_row, run_command

CLIENT_COUNT = 64
BATCH_SIZE = 100
RECORD = {
    "schema": "bellbook.request.v1",
    "data": {"objective": "Ship it. " * 20, "scope": [0] * 32},
}
WRK_SCRIPT = """
wrk.method, wrk.body = "POST", [==[%s]==]
wrk.headers["Authorization"] = "Bearer %s"
function done(all, latency)
  local errors = all.errors.status + all.errors.read + all.errors.timeout + all.errors.connect
  print(all.requests / all.duration * 1e6, latency:percentile(99) / 1000, all.requests, errors)
end
"""


class LoadResult(NamedTuple):
    rate: float
    p99_millis: float
    record_count: int

    def __str__(self) -> str:
        return f"{self.rate:,.0f}/s, 99% within {self.p99_millis:.0f} ms"


@contextmanager
def start_server(command: Command) -> Iterator[tuple[str, int]]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().split()[-1], process.pid
        finally:
            process.terminate()


def run_load(url: str, token: str, batch_size: int = 1, seconds: int = 10) -> LoadResult:
    """Measures acknowledged records. Raises RuntimeError if any request fails."""
    body = json.dumps(RECORD if batch_size == 1 else {"records": [RECORD] * batch_size})
    Path("load.lua").write_text(WRK_SCRIPT % (body, token), encoding="utf-8")
    route = f"{url}/v1/{'records' if batch_size == 1 else 'batches'}"
    options = ["-t1", f"-c{CLIENT_COUNT}", f"-d{seconds}s", "--timeout", "20s", "-s", "load.lua"]
    rate, p99, count, errors = run_command(["wrk", *options, route]).splitlines()[-1].split()
    if int(errors):
        raise RuntimeError(f"{errors} requests to {route} failed")
    return LoadResult(float(rate) * batch_size, float(p99), int(count) * batch_size)


def run_load_after_warmup(url: str, token: str, batch_size: int = 1) -> LoadResult:
    run_load(url, token, batch_size, 15)
    return run_load(url, token, batch_size)


def create_token(*log: object) -> str:
    return run_command([DEEDBOOK, "token", "add", "--actor", "user", "--write", *log]).strip()


def read_rss_megabytes(pid: int) -> float:
    return int(run_command(["ps", "-o", "rss=", "-p", pid])) / 1024


def print_load_row(title: str, result: LoadResult, baseline: str, target: int) -> None:
    print_row(
        f"The service, {title}", str(result), baseline, "", f"{target:,}/s", result.rate >= target
    )


def benchmark_service() -> None:
    with start_server(create_java_command("EmptyHttpServer")) as (url, _):
        empty = f"an empty handler {run_load_after_warmup(url, 'none')}"
    shutil.rmtree("fleet", ignore_errors=True)
    token = create_token("--log", "fleet")
    with start_server([DEEDBOOK, "serve", "--log", "fleet", "--port", 0]) as (url, pid):
        print_load_row(
            "a directory, single records", run_load_after_warmup(url, token), empty, 10_000
        )
        batches = run_load_after_warmup(url, token, BATCH_SIZE)
        print_load_row(f"a directory, batches of {BATCH_SIZE}", batches, "", 25_000)
        before, written_count = read_rss_megabytes(pid), 0
        while written_count < 1_000_000:
            written_count += run_load(url, token, BATCH_SIZE).record_count
        after = read_rss_megabytes(pid)
        growth = after / before
        title = f"… memory, after {written_count:,} more"
        print_row(
            title, f"{after:.0f} MB", f"{before:.0f} MB", f"{growth:.2f}x", "flat", growth < 1.25
        )


@contextmanager
def start_postgres() -> Iterator[tuple[str, Path]]:
    """A cluster with the default settings, under which each commit is synced."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    bin_directory = Path(initdb).resolve().parent
    user = ["runuser", "-u", "nobody", "--"] if os.geteuid() == 0 else []
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as directory:
        if user:
            shutil.chown(directory, "nobody")
        pg_ctl = [
            *user,
            bin_directory / "pg_ctl",
            "-D",
            f"{directory}/data",
            "-l",
            f"{directory}/log",
            "-w",
        ]
        run_command(
            [
                *user,
                bin_directory / "initdb",
                "-D",
                f"{directory}/data",
                "-U",
                "bench",
                "-A",
                "trust",
            ]
        )
        run_command([*pg_ctl, "-o", f"-p {port} -k {directory}", "start"])
        try:
            yield f"postgres://bench@127.0.0.1:{port}/postgres", bin_directory
        finally:
            run_command([*pg_ctl, "stop"])


def benchmark_database() -> None:
    with start_postgres() as (address, bin_directory):
        run_command(
            [bin_directory / "psql", address, "-c", "create table plain (n bigserial, line text)"]
        )
        Path("insert.sql").write_text("insert into plain (line) values (repeat('x', 900));")
        pgbench_output = run_command(
            [bin_directory / "pgbench", "-n", "-c", CLIENT_COUNT, "-T", 10, "-finsert.sql", address]
        )
        inserts = f"plain inserts {float(pgbench_output.split('tps = ')[1].split()[0]):,.0f}/s"
        Path("node.key").unlink(missing_ok=True)
        run_command([DEEDBOOK, "key", "new", "--out", "node.key"])
        token = create_token("--log", address, "--key-file", "node.key")
        serve = [DEEDBOOK, "serve", "--database", address, "--key-file", "node.key", "--port", 0]
        with start_server(serve) as (url, _):
            print_load_row(
                "PostgreSQL, single records", run_load_after_warmup(url, token), inserts, 4_000
            )
            print_load_row(
                f"PostgreSQL, batches of {BATCH_SIZE}",
                run_load_after_warmup(url, token, BATCH_SIZE),
                "",
                25_000,
            )
