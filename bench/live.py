"""Benchmarks live capture and the mcp-evidence-ledger format."""

import hashlib
import json
import statistics
import subprocess
import sys
import time
import uuid
from pathlib import Path

from harness import (
    DEEDBOOK,
    Command,
    create_java_command,
    format_duration,
    generate_workload,
    measure_medians,
    print_row,
)

POLICY = """
permit (principal, action, resource);
forbid (principal, action, resource)
when { context.input has command && context.input.command like "rm *" };
"""
ECHO_SERVER = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    content = [{"type": "text", "text": json.dumps(request["params"])}]
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": {"content": content}}))
"""
VERIFY_LOOP = """
import hashlib, json, sys
previous = "0" * 64
for line in open(sys.argv[1], encoding="utf-8"):
    record = json.loads(line)
    stated = record.pop("record_hash")
    body = json.dumps(record, sort_keys=True, separators=(",", ":"))
    assert record["prev_hash"] == previous and hashlib.sha256(body.encode()).hexdigest() == stated
    previous = stated
"""


def write_policy() -> list[object]:
    Path("policy").mkdir(exist_ok=True)
    Path("policy/calls.cedar").write_text(POLICY, encoding="utf-8")
    return ["--policy", "policy"]


def create_hook_event() -> dict[str, object]:
    return {
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "tool_use_id": uuid.uuid4().hex,
        "tool_name": "Bash",
        "tool_input": {"command": "git status --short"},
    }


def measure_hook_seconds(command: Command) -> float:
    event = json.dumps(create_hook_event()).encode()
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), input=event, check=True)
    return time.perf_counter() - start


def benchmark_hooks() -> None:
    small, large = (
        [DEEDBOOK, "hook", "claude", "--log", generate_workload("ledger", "evolution", size)]
        for size in (100, 1_000_000)
    )
    commands = [create_java_command("EmptyProgram"), small, large, [*large, *write_policy()]]
    rounds = [[measure_hook_seconds(command) for command in commands] for _ in range(21)]
    empty, at_100, at_million, with_policy = map(statistics.median, zip(*rounds, strict=True))
    baseline = f"{format_duration(at_100)} at 100; empty JVM {format_duration(empty)}"
    ratio = max(at_100, at_million) / empty
    title = "A hook, a million entries"
    print_row(title, format_duration(at_million), baseline, f"{ratio:.1f}x", "4x", ratio <= 4)
    print_row("… with a policy", format_duration(with_policy), "", f"{with_policy / empty:.1f}x")


def measure_call_seconds(command: Command, call_count: int) -> float:
    """Returns the median round-trip time of `call_count` sequential calls."""
    durations = []
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin
        assert server.stdout
        for request_id in range(call_count):
            params = {"name": "echo", "arguments": {"text": f"call {request_id} " * 30}}
            request = {"jsonrpc": "2.0", "id": request_id, "method": "tools/call", "params": params}
            start = time.perf_counter()
            server.stdin.write(json.dumps(request).encode() + b"\n")
            server.stdin.flush()
            assert b"isError" not in server.stdout.readline()
            durations.append(time.perf_counter() - start)
    return statistics.median(durations)


def benchmark_proxy() -> None:
    server: list[object] = [sys.executable, "-u", "-c", ECHO_SERVER]
    cases: list[tuple[str, int, list[object]]] = [
        ("The proxy, median of 200 calls", 200, []),
        ("… of 3,000 calls", 3000, []),
        ("… with a policy", 3000, write_policy()),
    ]
    for title, call_count, options in cases:
        proxied = measure_call_seconds(
            [DEEDBOOK, "proxy", "--log", "proxied", *options, "--", *server], call_count
        )
        direct = measure_call_seconds(server, call_count)
        overhead_millis = (proxied - direct) * 1000
        cells = (
            f"{proxied * 1000:.2f} ms",
            f"direct {direct * 1000:.2f} ms",
            f"+{overhead_millis:.2f} ms",
        )
        print_row(
            title, *cells, "" if options else "+2 ms", None if options else overhead_millis <= 2
        )


def write_evidence_file(path: Path, record_count: int) -> None:
    previous_hash = "0" * 64
    with path.open("w", encoding="utf-8") as out:
        for seq in range(record_count):
            record = {
                "seq": seq,
                "timestamp": "2027-01-04T09:30:00+00:00",
                "actor": f"agent-{seq % 7}",
                "action": ("deploy", "rollback", "data-export")[seq % 3],
                "target": f"service-{seq % 100}",
                "details": {"version": f"4.{seq}.0", "env": "prod", "load": seq / 8, "by": "zoë"},
                "prev_hash": previous_hash,
            }
            body = json.dumps(record, sort_keys=True, separators=(",", ":"))
            previous_hash = record["record_hash"] = hashlib.sha256(body.encode()).hexdigest()
            out.write(json.dumps(record, sort_keys=True, separators=(",", ":")) + "\n")
    Path(f"{path}.head").write_text(
        json.dumps({"seq": record_count - 1, "head_hash": previous_hash})
    )


def benchmark_evidence_file() -> None:
    large, small = Path("large.trail"), Path("small.trail")
    write_evidence_file(large, 100_000)
    write_evidence_file(small, 100)
    python_command = [sys.executable, "-c", VERIFY_LOOP, large]
    deedbook_seconds, python_seconds = (
        usage.seconds for usage in measure_medians(7, [DEEDBOOK, "verify", large], python_command)
    )
    title, baseline = (
        "`verify`, 100,000 evidence-ledger records",
        f"Python {format_duration(python_seconds)}",
    )
    print_row(
        title,
        format_duration(deedbook_seconds),
        baseline,
        f"{python_seconds / deedbook_seconds:.2f}x",
        "3x",
        python_seconds / deedbook_seconds >= 3,
    )
    appends = (
        [DEEDBOOK, "--path", file, "append", "ci", "deploy", "api"] for file in (large, small)
    )
    large_seconds, small_seconds = (usage.seconds for usage in measure_medians(11, *appends))
    growth = f"{large_seconds / small_seconds:.2f}x the time"
    print_row(
        "… `append`",
        format_duration(large_seconds),
        f"{format_duration(small_seconds)} at 100",
        growth,
        "1.25x",
        large_seconds < small_seconds * 1.25,
    )
