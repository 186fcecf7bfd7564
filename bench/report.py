"""Benchmarks the HTML report. Requires `chromium` on the PATH."""

import json
import shutil
import statistics
import time
from pathlib import Path

from harness import (
    DEEDBOOK,
    format_duration,
    generate_workload,
    measure_usage,
    print_row,
    run_command,
)

ENTRY_COUNT = 100_000
WAIT_FOR_PAINT = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def create_session_ledger() -> Path:
    """A ledger of one captured session, in which every command and output is different."""
    ledger, transcript = Path("long-session.ledger"), Path("long-session.jsonl")
    if ledger.exists():
        return ledger
    with transcript.open("w", encoding="utf-8") as out:
        for index in range(ENTRY_COUNT // 2):
            command = {"command": f"pytest -q tests/test_{index}.py"}
            tool_output = f"tests/test_{index}.py::test_total PASSED\n" * 30
            blocks = {
                "assistant": {
                    "type": "tool_use",
                    "id": f"t{index}",
                    "name": "Bash",
                    "input": command,
                },
                "user": {"type": "tool_result", "tool_use_id": f"t{index}", "content": tool_output},
            }
            for role, block in blocks.items():
                line = {"type": role, "sessionId": "long", "uuid": f"{role}-{index}"}
                print(json.dumps({**line, "message": {"role": role, "content": [block]}}), file=out)
    run_command([DEEDBOOK, "import", transcript, "--log", ledger])
    return ledger


def measure_in_chromium(file: Path) -> tuple[float, float]:
    """Returns the median seconds to paint the overview, and to paint the slowest other view."""
    # Imported here, because child processes inherit this process's peak memory usage.
    from playwright.sync_api import sync_playwright

    load_times, switch_times = [], []
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(3):
            page = browser.new_page(offline=True)
            start = time.perf_counter()
            page.goto(file.absolute().as_uri())
            page.wait_for_selector(".verdict")
            page.evaluate(WAIT_FOR_PAINT)
            load_times.append(time.perf_counter() - start)
            view_times = []
            for tab in page.locator("nav a").all()[1:]:
                start = time.perf_counter()
                tab.dispatch_event("click")
                page.wait_for_selector("h1:focus")
                page.evaluate(WAIT_FOR_PAINT)
                view_times.append(time.perf_counter() - start)
            switch_times.append(max(view_times))
            page.close()
    return statistics.median(load_times), statistics.median(switch_times)


def benchmark_report() -> None:
    cases: dict[str, list[object]] = {
        "a session": [create_session_ledger()],
        "a session with content": [create_session_ledger(), "--with-content"],
        "candidates": [generate_workload("ledger", "evolution", ENTRY_COUNT)],
    }
    file = Path("report.html")
    for name, arguments in cases.items():
        usage = measure_usage([DEEDBOOK, "report", *arguments, "--out", file])
        load_seconds, switch_seconds = measure_in_chromium(file)
        print_row(
            f"Opening a report, {ENTRY_COUNT:,} entries, {name}",
            f"{format_duration(load_seconds)}; slowest view {format_duration(switch_seconds)}",
            f"{file.stat().st_size / 1e6:.0f} MB, written in {format_duration(usage.seconds)}",
            "",
            "2 s",
            load_seconds <= 2,
        )
