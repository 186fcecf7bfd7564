"""Times each command that reads or rewrites a whole ledger, at two sizes of a captured session."""

import json
import random
import shutil
from pathlib import Path

from harness import DEEDBOOK, format_duration, measure_usage, print_row

SIZES = (20_000, 200_000)
COMMANDS = [
    "import calls.jsonl",
    "verify",
    "show last",
    "log --limit 0 --json",
    "prove @7",
    "export --out all.deed --with-content",
    "export --format prov --out prov.json",
    "export --format otlp --out logs.jsonl",
    "export --format trace --out trace",
    "verify trace --against all.deed",
    "export --format bundle --out bundle.json",
    "verify bundle.json",
    "report --out report.html",
    "key rotate",
    "erase --match file_7 --yes",
]


def write_session(file: Path, entry_count: int) -> None:
    """Writes edits, commands, failures and replies from an agent and two sub-agents."""
    rng = random.Random(entry_count)
    with file.open("w", encoding="utf-8") as out:
        for index in range(entry_count // 3):
            path = f"src/file_{rng.randrange(500)}.py"
            tool, tool_input = rng.choice(
                [("Edit", {"file_path": path}), ("Bash", {"command": f"pytest {path}"})]
            )
            result = {"content": "née " * rng.randrange(200), "is_error": index % 9 == 0}
            turns: list[tuple[str, dict[str, object]]] = [
                ("assistant", {"type": "text", "text": f"Step {index}"}),
                (
                    "assistant",
                    {"type": "tool_use", "id": f"t{index}", "name": tool, "input": tool_input},
                ),
                ("user", {"type": "tool_result", "tool_use_id": f"t{index}", **result}),
            ]
            for part, (role, block) in enumerate(turns):
                line = {"type": role, "sessionId": "s", "uuid": f"{index}-{part}"}
                agent_fields = {"isSidechain": index % 3 > 0, "agentId": f"a{index % 3}"}
                print(
                    json.dumps({**line, **agent_fields, "message": {"content": [block]}}), file=out
                )


def benchmark_features() -> None:
    seconds: dict[str, list[float]] = {command: [] for command in COMMANDS}
    for size in SIZES:
        write_session(Path("calls.jsonl"), size)
        for directory in (f"features-{size}", "trace"):
            shutil.rmtree(directory, ignore_errors=True)
        for command in COMMANDS:
            arguments = command.split()
            log_options = (
                [] if arguments[0] == "verify" and arguments[1:] else ["--log", f"features-{size}"]
            )
            seconds[command].append(measure_usage([DEEDBOOK, *arguments, *log_options]).seconds)
    for command, (small, large) in seconds.items():
        title = f"`{command.split(' --out')[0]}`, {SIZES[1]:,} entries"
        baseline = f"{format_duration(small)} at {SIZES[0]:,}"
        growth = large / small
        print_row(
            title, format_duration(large), baseline, f"{growth:.1f}x the time", "10x", growth <= 10
        )
