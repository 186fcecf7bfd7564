"""Reads proof-of-done's verdict on each final reply, from the traces that its audit exports."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any

from harness import run_command

from claims.score import Assessment, select_worst_statuses

# It has no commit or push claims. Its "fixed", "verified" and "deployed" have no labels.
_CLAIM_TYPES = {
    "tests_passed": "tests",
    "build_passed": "build",
    "lint_clean": "lint",
    "typecheck_clean": "lint",
}


def create_audit_command(transcripts: Sequence[Path]) -> list[object]:
    return ["proof-of-done", "audit", "--source", "claude-code", *transcripts]


def iterate_stop_attempts(trace: dict[str, Any]) -> Iterator[list[dict[str, Any]]]:
    """Yields each run of agent messages that the audit assesses, in the order of its verdicts.

    The trace numbers these runs without locating them. One counts if a prompt, hook feedback or
    the end of the session follows it.
    """
    steps, flags = trace["steps"], trace["meta"]["proof_of_done"]["step_flags"]
    for (kind, role), group in groupby(steps, lambda step: (step["kind"], step["role"])):
        if (kind, role) == ("message", "agent"):
            messages = list(group)
            next_index = messages[-1]["i"] + 1
            if (
                next_index == len(steps)
                or steps[next_index]["role"] == "user"
                or flags.get(str(next_index), {}).get("entry") == "hook_feedback"
            ):
                yield messages


def audit_transcripts(transcripts: Sequence[Path]) -> dict[tuple[str, datetime], Assessment]:
    """Returns the assessments by session and reply time. They have no test state."""
    assessments = {}
    with tempfile.TemporaryDirectory() as temp_directory:
        trace_file = Path(temp_directory, "traces.jsonl")
        run_command([*create_audit_command(transcripts), "--export-traces", trace_file])
        with trace_file.open("rb") as lines:
            for trace in map(json.loads, lines):
                verdict_lists = trace["meta"]["proof_of_done"]["turns"].values()
                attempts = iterate_stop_attempts(trace)
                for messages, verdicts in zip(attempts, verdict_lists, strict=True):
                    # Its hook blocks on each claim that is not supported, whatever the reason.
                    statuses = select_worst_statuses(
                        (claim_type, "supported" if verdict["supported"] else "no_evidence")
                        for verdict in verdicts
                        if (claim_type := _CLAIM_TYPES.get(verdict["claim_type"]))
                    )
                    for message in messages:
                        key = trace["trace_id"], datetime.fromisoformat(message["ts"])
                        assessments[key] = Assessment(claims=statuses)
    return assessments
