"""The benchmark section `claims`: the accuracy and speed of `review`, beside proof-of-done's.

Real transcripts are not in the repository. For each set in labels.jsonl, a variable such as
CLAIMS_TRANSCRIPTS_ENTIRE_CLAUDE lists its directories, separated as in PATH. CLAIMS_SCRIPTED can
name an output directory of claims.generate, so that its turns are not generated again.
"""

import os
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from harness import DEEDBOOK, format_duration, print_row, run_command

from claims.generate import SPLITS, generate_split
from claims.peer import audit_transcripts, create_audit_command
from claims.score import (
    FALSE_PASSES,
    LABEL_FILE,
    METRICS,
    SCRIPTED_SET,
    TEST_STATE,
    Assessment,
    Metric,
    Scores,
    Turn,
    group_labels,
    list_scripted_transcripts,
    read_labels,
    review_turns,
    run_review,
)

_REAL_SETS = ("corpus", "entire-claude", "entire-codex", "cclog", "irrlicht")


def get_variable_name(set_name: str) -> str:
    return f"CLAIMS_TRANSCRIPTS_{set_name.upper().replace('-', '_')}"


def get_ledger(set_name: str) -> Path:
    return Path(f"claims-{set_name}")


def check_target(metric: Metric, rate: float | None) -> tuple[str, bool | None]:
    """Returns the metric's target as text, and whether `rate` meets it."""
    if rate is not None and metric.minimum_rate is not None:
        return f"{metric.minimum_rate:.0%}", rate >= metric.minimum_rate
    if rate is not None and metric.maximum_rate is not None:
        return f"at most {metric.maximum_rate:.0%}", rate <= metric.maximum_rate
    return "", None


def print_accuracy(split: str, turns: Sequence[Turn], peer_turns: Sequence[Turn]) -> None:
    peer_labels = [turn.label for turn in peer_turns]
    scores, peer_scores = Scores(turns), Scores(peer_turns)
    shared_scores = Scores(turn for turn in turns if turn.label in peer_labels)
    for metric in METRICS:
        has_peer_rate = metric not in (TEST_STATE, FALSE_PASSES)
        peer_rate = peer_scores.format_rate(metric) if has_peer_rate else "n/a"
        print_row(
            f"`review`, {split}: {metric.title}",
            scores.format_rate(metric),
            f"proof-of-done {peer_rate}; Deedbook {shared_scores.format_rate(metric)} "
            f"on the same {len(peer_turns)} turns",
            "",
            *check_target(metric, scores.get_rate(metric) if split == "held-out" else None),
        )


def measure_seconds(operation: Callable[[], object]) -> float:
    start = time.perf_counter()
    operation()
    return time.perf_counter() - start


def print_speed(transcripts: Sequence[Path]) -> None:
    rounds = [
        (
            measure_seconds(lambda: run_review([DEEDBOOK], get_ledger("corpus"), ["--all"])),
            measure_seconds(lambda: run_command(create_audit_command(transcripts))),
        )
        for _ in range(3)
    ]
    seconds, peer_seconds = map(statistics.median, zip(*rounds, strict=True))
    print_row(
        "`review --all`, the imported corpus",
        format_duration(seconds),
        f"`proof-of-done audit` {format_duration(peer_seconds)}",
        f"{peer_seconds / seconds:.1f}x",
        "5x",
        peer_seconds / seconds >= 5,
    )


def benchmark_claims() -> None:
    variables = {name: get_variable_name(name) for name in _REAL_SETS}
    if unset := [variable for variable in variables.values() if not os.environ.get(variable)]:
        print_row("`review`", f"skipped: set {', '.join(unset)}", "", "")
        return
    transcripts = {
        name: [Path(directory) for directory in os.environ[variable].split(os.pathsep)]
        for name, variable in variables.items()
    }
    scripted_directory = Path(os.environ.get("CLAIMS_SCRIPTED", "scripted-turns"))
    transcripts[SCRIPTED_SET] = []
    labels = {}
    for split in SPLITS:
        generate_split(scripted_directory, split, Path("scripted-projects"))
        transcripts[SCRIPTED_SET] += list_scripted_transcripts(scripted_directory / split)
        scripted_labels = read_labels(scripted_directory / split / "labels.jsonl", split)
        labels[split] = read_labels(LABEL_FILE, split) + scripted_labels
    peer_assessments: dict[tuple[str, datetime], Assessment] = {}
    for name, paths in transcripts.items():
        run_command([DEEDBOOK, "import", *paths, "--log", get_ledger(name)])
        if name != "entire-codex":
            peer_assessments |= audit_transcripts(paths)
    for split in SPLITS:
        turns = [
            turn
            for name, set_labels in group_labels(labels[split]).items()
            for turn in review_turns([DEEDBOOK], get_ledger(name), set_labels)
        ]
        # A reply that the audit did not assess is omitted from the comparison.
        peer_turns = [
            replace(turn, actual=peer_assessments[key])
            for turn in turns
            if turn.reply.is_claude_code
            and turn.reply.timestamp
            and (key := (turn.label.session, datetime.fromisoformat(turn.reply.timestamp)))
            in peer_assessments
        ]
        print_accuracy(split, turns, peer_turns)
    print_speed(transcripts["corpus"])
