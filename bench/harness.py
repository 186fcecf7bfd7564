"""Runs programs, and generates their inputs in a temporary directory."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
DEEDBOOK = CHECKOUT / "deedbook"
Command = Sequence[object]


@dataclass(frozen=True)
class ResourceUsage:
    seconds: float
    megabytes: float


def print_row(
    title: str,
    measurement: str,
    baseline: str,
    ratio: str,
    target: str = "",
    is_met: bool | None = None,
) -> None:
    verdict = "" if is_met is None else "met" if is_met else "**missed**"
    print(f"| {title} | {measurement} | {baseline} | {ratio} | {target} | {verdict} |", flush=True)


def format_duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def measure_usage(command: Command) -> ResourceUsage:
    """Returns the wall time and peak memory of `command`, which must exit with 0 or 2."""
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 2):
        raise RuntimeError(f"exit {process.returncode}: {command}")
    return ResourceUsage(seconds, usage.ru_maxrss / 1024)


def measure_medians(run_count: int, *commands: Command) -> list[ResourceUsage]:
    """Returns each command's median. Runs are interleaved, so that noise affects all equally."""
    rounds = [[measure_usage(command) for command in commands] for _ in range(run_count)]
    return [
        ResourceUsage(
            statistics.median(usage.seconds for usage in usages),
            statistics.median(usage.megabytes for usage in usages),
        )
        for usages in zip(*rounds, strict=True)
    ]


def run_command(command: Command) -> str:
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(f"exit {result.returncode}: {command}\n{result.stderr}")
    return result.stdout


def create_java_command(main_class: str, *arguments: object) -> list[object]:
    """Returns the command for `main_class`, on the launcher's JVM and jar with default options."""
    binary, jar, _ = (
        (CHECKOUT / "apps/cli/target/run/current").read_text(encoding="utf-8").splitlines()
    )
    classes = os.pathsep.join([jar, str(CHECKOUT / "bench/target/classes")])
    return [
        binary,
        "--enable-native-access=ALL-UNNAMED",
        "-cp",
        classes,
        f"dev.deedbook.bench.{main_class}",
        *arguments,
    ]


def generate_workload(output_format: str, workload: str, size: int) -> Path:
    """Generates a receipt, a bellbook-log or a ledger, cached in the working directory."""
    path = Path(f"{workload}-{size}.{output_format}")
    if not path.exists():
        run_command(create_java_command("WorkloadWriter", output_format, workload, size, path))
    return path
