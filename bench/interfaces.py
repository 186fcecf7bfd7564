"""Times the same operations through each interface, on a small ledger and on a large one."""

import http.client
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from harness import CHECKOUT, DEEDBOOK, create_java_command, measure_usage, run_command
from live import create_hook_event, measure_hook_seconds
from service import start_server

from features import write_session

SIZES = (200, 200_000)
OPERATION_TITLES = {
    "entry": "Read an entry",
    "filter": "Find 20 entries",
    "stats": "Count",
    "standing": "Ask for standing",
    "session": "Sum up a session",
    "proof": "Prove an entry",
    "verify": "Verify",
    "export": "Export",
    "append": "Append",
    "hook": "Record a hook",
}
Operations = dict[str, Callable[[], object]]
SecondsByOperation = dict[str, float]


class Fixture(NamedTuple):
    """A ledger, a short session in it, and a candidate."""

    log: Path
    session: str
    candidate: str


def create_fixture(size: int, log: Path) -> Fixture:
    """Writes half decisions and half captured calls, and ten statements about a rare target."""
    run_command(create_java_command("WorkloadWriter", "ledger", "evolution", size // 2, log))
    write_session(Path("calls.jsonl"), size // 2)
    for transcript in ("calls.jsonl", CHECKOUT / "examples/session.jsonl"):
        run_command([DEEDBOOK, "import", transcript, "--log", log])
    session = json.loads(run_command([DEEDBOOK, "show", "last", "--json", "--log", log]))["session"]
    for _ in range(10):
        run_command([DEEDBOOK, "append", "ci", "deploy", "rare", "--log", log])
    log_command = [DEEDBOOK, "log", "--kind", "candidate", "--limit", 1, "--json", "--log", log]
    return Fixture(log, session, json.loads(run_command(log_command))["id"])


def measure_operations(operations: Operations) -> SecondsByOperation:
    """Returns each operation's median over at least 3 runs, and up to 200 within a second."""
    median_seconds = {}
    for name, operation in operations.items():
        durations: list[float] = []
        while len(durations) < 3 or (sum(durations) < 1 and len(durations) < 200):
            start = time.perf_counter()
            operation()
            durations.append(time.perf_counter() - start)
        median_seconds[name] = statistics.median(durations)
    return median_seconds


def measure_commands(fixture: Fixture, log: object) -> SecondsByOperation:
    lines = {
        "entry": "show @50",
        "filter": "log --target rare",
        "stats": "stats",
        "standing": f"query standing {fixture.candidate}",
        "session": f"show {fixture.session}",
        "proof": "prove @50",
        "verify": "verify",
        "export": "export --out calls.deed",
        "append": "append ci build app",
    }
    operations: Operations = {
        name: partial(measure_usage, [DEEDBOOK, *line.split(), "--log", log])
        for name, line in lines.items()
    }
    return measure_operations(
        {
            **operations,
            "hook": lambda: measure_hook_seconds([DEEDBOOK, "hook", "claude", "--log", log]),
        }
    )


def measure_cli(fixture: Fixture) -> SecondsByOperation:
    return measure_commands(fixture, fixture.log)


def measure_java(fixture: Fixture) -> SecondsByOperation:
    return {
        operation: nanos / 1e9
        for operation, nanos in json.loads(
            run_command(create_java_command("ApiLatencyBenchmark", *fixture))
        ).items()
    }


def measure_python(fixture: Fixture) -> SecondsByOperation:
    import deedbook

    ledger = deedbook.Ledger(fixture.log)
    return measure_operations(
        {
            "entry": lambda: ledger.show("@50"),
            "filter": lambda: ledger.log(target="rare"),
            "stats": ledger.stats,
            "standing": lambda: ledger.standing(fixture.candidate),
            "session": lambda: ledger.show(fixture.session),
            "verify": ledger.verify,
            "export": lambda: ledger.export("calls.deed"),
            "append": lambda: ledger.append("ci", "build", "app"),
        }
    )


def measure_mcp(fixture: Fixture) -> SecondsByOperation:
    command = [str(DEEDBOOK), "mcp", "--log", str(fixture.log)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def call_tool(tool: str, **arguments: object) -> None:
            assert server.stdin
            assert server.stdout
            params = {"name": tool, "arguments": arguments}
            request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            response = json.loads(server.stdout.readline())
            if response.get("result", {"isError": True}).get("isError"):
                raise RuntimeError(f"{tool} failed: {response}")

        return measure_operations(
            {
                "entry": lambda: call_tool("get_record", seq=0),
                "filter": lambda: call_tool("query_ledger", target="rare"),
                "standing": lambda: call_tool("candidate_standing", candidate=fixture.candidate),
                "session": lambda: call_tool("session_summary", session=fixture.session),
                "verify": lambda: call_tool("verify_ledger"),
                "append": lambda: call_tool(
                    "append_record", actor="ci", action="build", target="app"
                ),
            }
        )


@contextmanager
def serve_ledger(fixture: Fixture) -> Iterator[str]:
    """Starts the service and yields its URL, with a token in DEEDBOOK_TOKEN."""
    token_command = [
        DEEDBOOK,
        "token",
        "add",
        "--actor",
        "ci",
        "--read",
        "--write",
        "--log",
        fixture.log,
    ]
    os.environ["DEEDBOOK_TOKEN"] = run_command(token_command).strip()
    try:
        with start_server([DEEDBOOK, "serve", "--log", fixture.log, "--port", 0]) as (url, _):
            yield url
    finally:
        del os.environ["DEEDBOOK_TOKEN"]


def measure_http(fixture: Fixture) -> SecondsByOperation:
    with serve_ledger(fixture) as url:
        connection = http.client.HTTPConnection(url.removeprefix("http://"))
        headers = {"Authorization": f"Bearer {os.environ['DEEDBOOK_TOKEN']}"}

        def send_request(path: str, body: object = None) -> None:
            data = None if body is None else json.dumps(body).encode()
            connection.request("POST" if data else "GET", f"/v1/{path}", data, headers)
            response = connection.getresponse()
            response_body = response.read()
            if response.status != 200:
                raise RuntimeError(f"{path} returned HTTP {response.status}: {response_body!r}")

        return measure_operations(
            {
                "entry": lambda: send_request("entries/@50"),
                "filter": lambda: send_request("entries?target=rare"),
                "standing": lambda: send_request(f"queries/standing?of={fixture.candidate}"),
                "proof": lambda: send_request("proofs/@50"),
                "export": lambda: send_request("export"),
                "append": lambda: send_request("statements", {"action": "build", "target": "app"}),
                "hook": lambda: send_request("hooks/claude", create_hook_event()),
            }
        )


def measure_remote_cli(fixture: Fixture) -> SecondsByOperation:
    with serve_ledger(fixture) as url:
        return measure_commands(fixture, url)


INTERFACES = {
    "Java": measure_java,
    "Python": measure_python,
    "MCP": measure_mcp,
    "HTTP": measure_http,
    "Command": measure_cli,
    "Command, at a URL": measure_remote_cli,
}


def format_millis(seconds: float) -> str:
    return f"{seconds * 1000:.2g}" if seconds < 0.01 else f"{seconds * 1000:,.0f}"


def benchmark_interfaces() -> None:
    """Prints a separate table. Each interface gets a new ledger."""
    columns: dict[str, list[SecondsByOperation]] = {name: [] for name in INTERFACES}
    for size in SIZES:
        for name, interface in INTERFACES.items():
            with tempfile.TemporaryDirectory(dir=".") as temp_directory:
                columns[name].append(
                    interface(create_fixture(size, Path(temp_directory, "ledger")))
                )
    print(f"\n| Job | {' | '.join(INTERFACES)} |\n|{'---|' * (len(INTERFACES) + 1)}")
    for operation, title in OPERATION_TITLES.items():
        cells = (
            " / ".join(
                format_millis(seconds[operation]) for seconds in column if operation in seconds
            )
            for column in columns.values()
        )
        print(f"| {title} | {' | '.join(cells)} |", flush=True)
