"""Benchmarks plan runs."""

import random
import shutil
from pathlib import Path

from harness import DEEDBOOK, format_duration, measure_usage, print_row

SIZES = (2_500, 10_000)


def write_plan(size: int) -> Path:
    """Writes `size` no-op tasks, each depending on up to three earlier ones."""
    rng = random.Random(size)
    lines = ["tasks:"]
    for index in range(size):
        needs = ", ".join(
            f"t{dependency}"
            for dependency in rng.sample(range(index), min(index, rng.randrange(4)))
        )
        lines.append(f"  t{index}: {{run: [true], retries: 1, needs: [{needs}]}}")
    file = Path(f"plan-{size}.yaml")
    file.write_text("\n".join(lines), encoding="utf-8")
    return file


def benchmark_plans() -> None:
    seconds: dict[str, list[float]] = {}
    for size in SIZES:
        log_options = ["--log", f"run-{size}"]
        for directory in (log_options[1], f"trace-{size}"):
            shutil.rmtree(directory, ignore_errors=True)
        commands: dict[str, list[object]] = {
            "`run`": ["run", write_plan(size), "--yes"],
            "`replay --re-derive`": ["replay", "--re-derive"],
            "`export --format trace`": ["export", "--format", "trace", "--out", f"trace-{size}"],
            "`verify` of those records": ["verify", f"trace-{size}"],
        }
        for title, arguments in commands.items():
            seconds.setdefault(title, []).append(
                measure_usage([DEEDBOOK, *arguments, *log_options]).seconds
            )
    for title, (small, large) in seconds.items():
        print_row(
            f"{title}, {SIZES[1]:,} tasks",
            format_duration(large),
            f"{format_duration(small)} at {SIZES[0]:,}",
            f"{large / small:.1f}x the time",
            "4x",
            large / small <= 4,
        )
