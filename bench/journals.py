"""Benchmarks the verification of Bernstein journals."""

import os
import shutil
import statistics
import subprocess
from pathlib import Path

from harness import DEEDBOOK, format_duration, measure_usage, print_row, run_command

ROW_COUNT = 100_000
AUDIT_KEY = "a key for the benchmark"
WRITE_SCRIPT = """
import random, sys
from pathlib import Path
from bernstein.core.replay.journal import EventJournal, seal_journal_into_spine
sdd, rows, key = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3].encode()
journal, rng = EventJournal(run_id="run", sdd_dir=sdd), random.Random(1)
for n in range(rows):
    task, agent = f"T{n // 10}", f"worker-{n // 10 % 8}"
    if n % 10 == 0:
        journal.record("task_claimed", task_id=task, agent_id=agent, model="model-1")
    elif n % 10 == 9:
        cost = round(rng.random(), 4)
        journal.record("task_completed", task_id=task, agent_id=agent, cost_usd=cost)
    else:
        args = {"path": f"src/f{rng.randrange(1000)}.txt", "limit": rng.randrange(500)}
        journal.record("tool_call", tool="fs.read", args=args, ok=n % 7 > 0, agent_id=agent)
seal_journal_into_spine(journal, lineage_root=sdd / "lineage", hmac_key=key, actor="orchestrator")
"""
VERIFY_SCRIPT = """
import sys, time
from pathlib import Path
from bernstein.core.replay.journal import verify_journal
start = time.perf_counter()
result = verify_journal(Path(sys.argv[1]))
print(time.perf_counter() - start)
assert result.chain_consistent and result.count == int(sys.argv[2])
"""


def find_bernstein_python() -> str | None:
    """Returns BERNSTEIN_PYTHON, or else python3.12, if it can import Bernstein."""
    python = shutil.which(os.environ.get("BERNSTEIN_PYTHON", "python3.12"))
    if python is None:
        return None
    probe = subprocess.run([python, "-c", "import bernstein"], capture_output=True)
    return python if probe.returncode == 0 else None


def benchmark_journals() -> None:
    """Compares a whole `verify` process, including the seal, with Bernstein's function call."""
    title = f"`verify`, {ROW_COUNT:,} rows of a Bernstein journal"
    python = find_bernstein_python()
    if python is None:
        print_row(title, "", "peer absent", "", "3x")
        return
    sdd, key = Path("bernstein.sdd"), Path("audit.key")
    if not sdd.exists():
        run_command([python, "-c", WRITE_SCRIPT, sdd, ROW_COUNT, AUDIT_KEY])
    key.write_text(AUDIT_KEY, encoding="utf-8")
    rounds = [
        (
            measure_usage([DEEDBOOK, "verify", sdd, "--audit-key", key]).seconds,
            float(
                run_command(
                    [python, "-c", VERIFY_SCRIPT, sdd / "runs/run/journal.jsonl", ROW_COUNT]
                )
            ),
        )
        for _ in range(7)
    ]
    deedbook_seconds, bernstein_seconds = map(statistics.median, zip(*rounds, strict=True))
    ratio = bernstein_seconds / deedbook_seconds
    print_row(
        title,
        format_duration(deedbook_seconds),
        f"Bernstein {format_duration(bernstein_seconds)}",
        f"{ratio:.2f}x",
        "3x",
        ratio >= 3,
    )
