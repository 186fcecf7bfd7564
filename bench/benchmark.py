"""Measures Deedbook against Bellbook and Tessera, and prints a table. Run it with bench/run."""

import argparse
import json
import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from claims.section import benchmark_claims
from harness import (
    DEEDBOOK,
    create_java_command,
    format_duration,
    generate_workload,
    measure_medians,
    measure_usage,
    print_row,
    run_command,
)
from interfaces import benchmark_interfaces
from journals import benchmark_journals
from live import benchmark_evidence_file, benchmark_hooks, benchmark_proxy
from plans import benchmark_plans
from report import benchmark_report
from service import benchmark_database, benchmark_service

from features import benchmark_features

TESSERA_BATCHES = [(size, micros) for size in (32, 64, 256) for micros in (500, 1000, 5000)]


def benchmark_validation() -> None:
    cases = [
        ("agent", 100_000, 10),
        ("evolution", 100_000, 10),
        ("agent", 10_000, 2.5),
        ("signed", 50_000, 5),
        ("agent", 5, 0),
    ]
    for workload, pair_count, target in cases:
        receipt = generate_workload("receipt", workload, pair_count)
        deedbook_usage, bellbook_usage = measure_medians(
            3 if pair_count > 10_000 else 9,
            [DEEDBOOK, "validate", receipt],
            ["bellbook", "validate", receipt, "--max-size", 0],
        )
        ratio = bellbook_usage.seconds / deedbook_usage.seconds
        title = f"`validate`, {pair_count:,} pairs, {workload}"
        target_cells = (f"{target}x", ratio >= target) if target else ("", None)
        print_row(
            title,
            format_duration(deedbook_usage.seconds),
            f"Bellbook {format_duration(bellbook_usage.seconds)}",
            f"{ratio:.3g}x",
            *target_cells,
        )
        if target == 10:
            memory_ratio = deedbook_usage.megabytes / bellbook_usage.megabytes
            print_row(
                "… peak memory",
                f"{deedbook_usage.megabytes:.0f} MB",
                f"{bellbook_usage.megabytes:.0f} MB",
                f"{memory_ratio:.0%}",
                "50%",
                memory_ratio <= 0.5,
            )


def benchmark_layouts() -> None:
    compact = generate_workload("receipt", "agent", 20_000)
    # Runs in a subprocess, because child processes inherit this process's peak memory usage.
    rewrite_script = """
import json, sys
receipt = json.load(open(sys.argv[1]), object_pairs_hook=lambda members: dict(reversed(members)))
json.dump(receipt, open("pretty", "w"), indent=2)
json.dump(receipt, open("reordered", "w"), separators=(",", ":"))
"""
    run_command([sys.executable, "-c", rewrite_script, compact])
    files = [compact, Path("pretty"), Path("reordered")]
    usages = measure_medians(3, *([DEEDBOOK, "validate", file] for file in files))
    rates = [
        file.stat().st_size / 1e6 / usage.seconds for file, usage in zip(files, usages, strict=True)
    ]
    for file, throughput in zip(files[1:], rates[1:], strict=True):
        print_row(
            f"`validate`, 20,000 pairs, {file}",
            f"{throughput:.0f} MB/s",
            f"compact {rates[0]:.0f} MB/s",
            f"{rates[0] / throughput:.2f}x the time",
            "3x",
            rates[0] / throughput <= 3,
        )


def benchmark_verification() -> None:
    ledger = generate_workload("ledger", "agent", 100_000)
    run_command([DEEDBOOK, "export", "--log", ledger, "--out", "agent.deed"])
    directory, deed, receipt = measure_medians(
        7,
        [DEEDBOOK, "verify", ledger],
        [DEEDBOOK, "verify", "agent.deed"],
        [DEEDBOOK, "validate", generate_workload("receipt", "agent", 100_000)],
    )
    for name, usage in (("directory", directory), ("`.deed` file", deed)):
        ratio = usage.seconds / receipt.seconds
        print_row(
            f"`verify`, 100,000 entries, {name}",
            format_duration(usage.seconds),
            f"`validate` {format_duration(receipt.seconds)}",
            f"{ratio:.2f}x the time",
            "1x",
            ratio <= 1,
        )


def benchmark_scale() -> None:
    sizes = (500_000, 5_000_000)
    ledgers = [generate_workload("ledger", "agent", size) for size in sizes]
    small_micros, large_micros = (
        measure_usage([DEEDBOOK, "verify", ledger]).seconds / size * 1e6
        for ledger, size in zip(ledgers, sizes, strict=True)
    )
    print_row(
        "`verify`, 5 million entries",
        f"{large_micros:.1f} µs an entry",
        f"{small_micros:.1f} µs at 500,000",
        f"{large_micros / small_micros:.2f}x the time",
        "1.25x",
        large_micros / small_micros <= 1.25,
    )
    heap_bytes = float(run_command(create_java_command("HeapUsageBenchmark", ledgers[1])))
    print_row("… retained heap", f"{heap_bytes:.0f} B an entry", "", "", "150 B", heap_bytes <= 150)
    shutil.rmtree(ledgers[1])


def write_rules_file() -> Path:
    file = Path("rules.json")
    file.write_text(
        run_command(
            [DEEDBOOK, "rules", "show", "--log", generate_workload("ledger", "agent", 100)]
        ),
        encoding="utf-8",
    )
    return file


def measure_median_rate(command: Callable[[int], list[object]], runs: int = 3) -> float:
    return statistics.median(float(run_command(command(run))) for run in range(runs))


def benchmark_commits() -> None:
    rules = write_rules_file()
    existing_log = generate_workload("bellbook-log", "agent", 5000)
    new_log_rate = measure_median_rate(
        lambda run: create_java_command("CommitRateBenchmark", f"new-{run}", 1, 5000)
    )
    cases = [
        (
            "a new log",
            new_log_rate,
            measure_median_rate(
                lambda run: ["bellbook-driver", "commit", f"theirs-{run}", rules, 100]
            ),
            4,
        ),
        (
            "5,000 pairs",
            measure_median_rate(
                lambda run: create_java_command("CommitRateBenchmark", f"new-{run}", 1, 5000)
            ),
            measure_median_rate(lambda _: ["bellbook-driver", "commit", existing_log, rules, 30]),
            50,
        ),
    ]
    for name, deedbook_rate, bellbook_rate, target in cases:
        print_row(
            f"One writer, {name}",
            f"{deedbook_rate:,.0f}/s",
            f"Bellbook {bellbook_rate:,.0f}/s",
            f"{deedbook_rate / bellbook_rate:.3g}x",
            f"{target}x",
            deedbook_rate / bellbook_rate >= target,
        )
    large_ledger = generate_workload("ledger", "evolution", 1_000_000)
    large_ledger_rate = measure_median_rate(
        lambda _: create_java_command("CommitRateBenchmark", large_ledger, 1, 5000)
    )
    print_row(
        "One writer, a million entries",
        f"{large_ledger_rate:,.0f}/s",
        f"{new_log_rate:,.0f}/s when new",
        f"{large_ledger_rate / new_log_rate:.0%}",
        "75%",
        large_ledger_rate / new_log_rate >= 0.75,
    )


def benchmark_threads() -> None:
    def create_tessera_command(batch: tuple[int, int], run: object, seconds: int) -> list[object]:
        return ["tessera-driver", f"tessera-{batch[0]}-{batch[1]}-{run}", 64, seconds, *batch]

    best_batch = max(
        TESSERA_BATCHES,
        key=lambda batch: float(run_command(create_tessera_command(batch, "trial", 1))),
    )
    tessera_rate = measure_median_rate(lambda run: create_tessera_command(best_batch, run, 3))
    deedbook_rate = measure_median_rate(
        lambda run: create_java_command("CommitRateBenchmark", f"threads-{run}", 64, 150_000)
    )
    print_row(
        "64 threads, 600-byte payloads",
        f"{deedbook_rate:,.0f}/s",
        f"Tessera {tessera_rate:,.0f}/s (batches of {best_batch[0]}, {best_batch[1]} µs)",
        f"{deedbook_rate / tessera_rate:.2f}x",
        "2x",
        deedbook_rate / tessera_rate >= 2,
    )


def benchmark_commands() -> None:
    ledgers = [generate_workload("ledger", "evolution", size) for size in (100, 1_000_000)]
    for command_line in (
        "append ci build app",
        "request add Work",
        "show @50",
        "stats",
        "log --actor checker --limit 20",
        "query standing @50",
    ):
        empty, small, large = measure_medians(
            15,
            create_java_command("EmptyProgram"),
            *([DEEDBOOK, *command_line.split(), "--log", ledger] for ledger in ledgers),
        )
        growth, startup_ratio = large.seconds / small.seconds, large.seconds / empty.seconds
        baseline = (
            f"{format_duration(small.seconds)} at 100; empty JVM {format_duration(empty.seconds)}"
        )
        print_row(
            f"`{command_line}`, a million entries",
            format_duration(large.seconds),
            baseline,
            f"{growth:.2f}x; {startup_ratio:.1f}x",
            "1.25x; 6x",
            growth <= 1.25 and startup_ratio <= 6,
        )


def write_transcript(file: Path, megabytes: int) -> None:
    """Writes a Claude Code session whose tools return source code with occasional secrets."""
    rng = random.Random(1)
    code = [
        f'    let value_{n} = parse("field {n}", token_count)?; // résumé\n' for n in range(200)
    ] + ["password=hunter2\n"]
    with file.open("w", encoding="utf-8") as out:
        call_count = 0
        while out.tell() < megabytes * 1e6:
            call_count += 1
            text = "".join(rng.choices(code, k=int(rng.expovariate(1 / 40))))
            turns: list[tuple[str, object]] = [
                (
                    "assistant",
                    [
                        {
                            "type": "tool_use",
                            "id": f"toolu_{call_count}",
                            "name": "Read",
                            "input": {"file_path": f"/src/{call_count % 500}.rs"},
                        }
                    ],
                ),
                (
                    "user",
                    [
                        {
                            "type": "tool_result",
                            "tool_use_id": f"toolu_{call_count}",
                            "content": text,
                        }
                    ],
                ),
            ]
            for index, (kind, content) in enumerate(
                [("user", "Go on")] * (call_count % 20 == 1) + turns
            ):
                line = {
                    "type": kind,
                    "sessionId": "s",
                    "uuid": f"{call_count}-{index}",
                    "cwd": "/src",
                    "timestamp": "2027-01-04T09:30:00.000Z",
                    "message": {"role": kind, "content": content},
                }
                out.write(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n")


def benchmark_import() -> None:
    for megabytes in (200, 1000):
        write_transcript(Path("session.jsonl"), megabytes)
        usage = measure_usage(
            [DEEDBOOK, "import", "session.jsonl", "--log", f"imported-{megabytes}"]
        )
        throughput = megabytes / usage.seconds
        print_row(
            f"`import`, {megabytes:,} MB",
            f"{throughput:.0f} MB/s, {usage.megabytes:.0f} MB of memory",
            "",
            "",
            "30 MB/s",
            throughput >= 30,
        )


def benchmark_python() -> None:
    import bellbook
    import deedbook

    def measure_median_seconds(operation: Callable[[], object]) -> float:
        durations = []
        for _ in range(7):
            start = time.perf_counter()
            operation()
            durations.append(time.perf_counter() - start)
        return statistics.median(durations)

    def measure_package(package: Any, log: Path) -> tuple[float, float]:
        writer = package.Writer(str(log), rules)
        return measure_median_seconds(
            lambda: writer.request("user", "Work")
        ), measure_median_seconds(lambda: package.validate(receipt))

    rules = write_rules_file().read_text(encoding="utf-8")
    receipt = generate_workload("receipt", "agent", 5000).read_bytes()
    deedbook_seconds = measure_package(deedbook, generate_workload("ledger", "agent", 5000))
    bellbook_seconds = measure_package(bellbook, generate_workload("bellbook-log", "agent", 5000))
    for title, deedbook_time, bellbook_time in zip(
        ("`Writer`, one record", "`validate`"), deedbook_seconds, bellbook_seconds, strict=True
    ):
        print_row(
            f"Python {title}, 5,000 pairs",
            f"{deedbook_time * 1000:.1f} ms",
            f"Bellbook {format_duration(bellbook_time)}",
            f"{bellbook_time / deedbook_time:.3g}x",
            "1x",
            deedbook_time < bellbook_time,
        )


def benchmark_depth() -> None:
    shallow, deep = measure_medians(
        3,
        *(
            [DEEDBOOK, "validate", generate_workload("receipt", "line", size)]
            for size in (25_000, 100_000)
        ),
    )
    growth = deep.seconds / shallow.seconds
    print_row(
        "A line 100,000 deep, retracted and reaffirmed",
        format_duration(deep.seconds),
        f"{format_duration(shallow.seconds)} at 25,000",
        f"{growth:.1f}x the time",
        "4x",
        growth <= 4,
    )


SECTIONS = {
    "validate": benchmark_validation,
    "layouts": benchmark_layouts,
    "verify": benchmark_verification,
    "scale": benchmark_scale,
    "depth": benchmark_depth,
    "commit": benchmark_commits,
    "threads": benchmark_threads,
    "commands": benchmark_commands,
    "transcripts": benchmark_import,
    "python": benchmark_python,
    "hooks": benchmark_hooks,
    "proxy": benchmark_proxy,
    "evidence": benchmark_evidence_file,
    "journals": benchmark_journals,
    "plans": benchmark_plans,
    "service": benchmark_service,
    "database": benchmark_database,
    "features": benchmark_features,
    "report": benchmark_report,
    "interfaces": benchmark_interfaces,
    "claims": benchmark_claims,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--keep", metavar="DIR", help="work in this directory, and keep the inputs")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"unknown section: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory(prefix="deedbook-bench") as temp_directory:
        os.chdir(args.keep or temp_directory)
        os.environ["DEEDBOOK_HOME"] = str(Path("home").absolute())
        run_command([DEEDBOOK, "--version"])
        print("| Work | Deedbook | Baseline | Ratio | Target | |\n|---|---|---|---|---|---|")
        for name in args.sections or SECTIONS:
            SECTIONS[name]()


if __name__ == "__main__":
    main()
