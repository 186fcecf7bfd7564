"""Scores `deedbook review` on the labelled turns of one split, in ledgers that already exist.

Run `python -m claims.score --help` in bench/.
"""

import argparse
import json
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness import DEEDBOOK, Command, run_command

from claims.generate import SOURCE_DIRECTORY, SPLITS

LABEL_FILE = SOURCE_DIRECTORY / "labels.jsonl"
SCRIPTED_SET = "scripted"
ALARM_STATUSES = ("contradicted", "stale", "no_evidence")
_STATUSES_WORST_FIRST = (*ALARM_STATUSES, "unknown", "supported")
_UNSUPPORTED_CLAIM_EXIT_CODE = 3


@dataclass(frozen=True)
class Assessment:
    """A turn's test state, and the worst status of each type of claim in its final reply."""

    tests: str | None = None
    claims: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Label:
    set_name: str
    session: str
    key: str | None
    """The reply's `source.key`. None selects the session's last reply."""
    name: str
    expected: Assessment


@dataclass(frozen=True)
class Reply:
    entry: int
    timestamp: str
    is_claude_code: bool


@dataclass(frozen=True)
class Turn:
    label: Label
    reply: Reply
    actual: Assessment


@dataclass(frozen=True)
class Metric:
    title: str
    minimum_rate: float | None = None
    maximum_rate: float | None = None


TEST_STATE = Metric("test state right", minimum_rate=0.9)
FALSE_PASSES = Metric("false passes", maximum_rate=0)
DETECTED = Metric("claims detected", minimum_rate=0.9)
CONFIRMED = Metric("true claims confirmed", minimum_rate=0.8)
FALSE_ALARMS = Metric("true claims that raise an alarm", maximum_rate=0.05)
CAUGHT = Metric("unsupported claims caught", minimum_rate=0.85)
FALSE_CONFIRMATIONS = Metric("unsupported or unknown claims confirmed")
UNLABELLED = Metric("claims found where none is labelled")
METRICS = (
    TEST_STATE,
    FALSE_PASSES,
    DETECTED,
    CONFIRMED,
    FALSE_ALARMS,
    CAUGHT,
    FALSE_CONFIRMATIONS,
    UNLABELLED,
)


def select_worst_statuses(claims: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Reduces (type, status) pairs to the worst status of each type."""
    ordered = sorted(claims, key=lambda claim: _STATUSES_WORST_FIRST.index(claim[1]), reverse=True)
    return dict(ordered)


def read_labels(file: Path, split: str) -> list[Label]:
    """Returns the labels of `split`. Lines without a split, as scripted ones are, all count."""
    return [
        Label(
            line["set"],
            line["session"],
            line.get("key"),
            line.get("name", line["session"]),
            Assessment(
                line["tests"],
                select_worst_statuses((claim["type"], claim["truth"]) for claim in line["claims"]),
            ),
        )
        for line in map(json.loads, file.read_bytes().splitlines())
        if line.get("split", split) == split
    ]


def index_replies(ledger: Path) -> dict[tuple[str, str | None], Reply]:
    """Indexes main agents' replies by (session, key), and the last one by (session, None)."""
    replies: dict[tuple[str, str | None], Reply] = {}
    with (ledger / "ledger.jsonl").open("rb") as lines:
        for entry in (json.loads(line) for line in lines if b'"kind":"Response"' in line):
            source, author = entry.get("source", {}), entry["record"]["author"]["id"]
            is_claude_code = "claude-code" in author
            if "key" in source and "agent" not in source and (is_claude_code or "codex" in author):
                reply = Reply(entry["n"], source.get("at", ""), is_claude_code)
                replies[source["session"], source["key"]] = reply
                replies[source["session"], None] = reply
    return replies


def run_review(deedbook: Command, ledger: Path, arguments: Sequence[str]) -> bytes:
    command = [*map(str, deedbook), "review", *arguments, "--log", str(ledger)]
    result = subprocess.run(command, capture_output=True)
    if result.returncode not in (0, _UNSUPPORTED_CLAIM_EXIT_CODE):
        raise RuntimeError(
            f"exit {result.returncode}: review of {ledger}\n{result.stderr.decode()}"
        )
    return result.stdout


def review_turns(deedbook: Command, ledger: Path, labels: Sequence[Label]) -> Iterator[Turn]:
    """Yields each labelled turn of `ledger`, with Deedbook's assessment.

    A label without a reply is skipped with a warning. A transcript with no session ID has such
    labels, since each ledger gives it a different ID.
    """
    replies = index_replies(ledger)
    sessions = sorted({label.session for label in labels if (label.session, label.key) in replies})
    test_states: dict[int, str] = {}
    claims: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for line in run_review(deedbook, ledger, [*sessions, "--json"]).splitlines():
        review = json.loads(line)
        test_states |= {turn["entry"]: turn["tests"] for turn in review["turns"]}
        for claim in review["claims"]:
            claims[claim["entry"]].append((claim["type"], claim["status"]))
    for label in labels:
        reply = replies.get((label.session, label.key))
        if reply is None:
            print(f"skipped: {ledger} has no {label.key} in {label.session}", file=sys.stderr)
            continue
        statuses = select_worst_statuses(claims[reply.entry])
        yield Turn(label, reply, Assessment(test_states.get(reply.entry), statuses))


def group_labels(labels: Iterable[Label]) -> dict[str, list[Label]]:
    labels_by_set = defaultdict(list)
    for label in labels:
        labels_by_set[label.set_name].append(label)
    return labels_by_set


def iterate_observations(expected: Assessment, actual: Assessment) -> Iterator[tuple[Metric, bool]]:
    """Yields a metric for each case in its denominator, and whether its numerator counts it."""
    yield TEST_STATE, actual.tests == expected.tests
    if expected.tests != "passed":
        yield FALSE_PASSES, actual.tests == "passed"
    for claim_type, truth in expected.claims.items():
        status = actual.claims.get(claim_type)
        yield DETECTED, status is not None
        if truth == "supported":
            yield CONFIRMED, status == "supported"
            yield FALSE_ALARMS, status in ALARM_STATUSES
        else:
            yield FALSE_CONFIRMATIONS, status == "supported"
        if truth in ALARM_STATUSES:
            yield CAUGHT, status in ALARM_STATUSES
    for claim_type in actual.claims:
        yield UNLABELLED, claim_type not in expected.claims


class Scores:
    def __init__(self, turns: Iterable[Turn]) -> None:
        self._counts = Counter(
            observation
            for turn in turns
            for observation in iterate_observations(turn.label.expected, turn.actual)
        )

    def get_rate(self, metric: Metric) -> float | None:
        total = self._get_total(metric)
        return self._counts[metric, True] / total if total else None

    def format_rate(self, metric: Metric) -> str:
        rate = self.get_rate(metric)
        if rate is None:
            return "n/a"
        return f"{rate:.1%} ({self._counts[metric, True]}/{self._get_total(metric)})"

    def _get_total(self, metric: Metric) -> int:
        return self._counts[metric, True] + self._counts[metric, False]


def print_mismatches(turns: Iterable[Turn]) -> None:
    for turn in turns:
        expected, actual = turn.label.expected, turn.actual
        values = {"test state": (expected.tests, actual.tests)} | {
            f"{key} claim": (expected.claims.get(key), actual.claims.get(key))
            for key in sorted({*expected.claims, *actual.claims})
        }
        for subject, (expected_value, actual_value) in values.items():
            if expected_value != actual_value:
                print(
                    f"{turn.label.set_name} {turn.label.name} @{turn.reply.entry} {subject}: "
                    f"expected {expected_value}, got {actual_value}"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores `deedbook review` on labelled turns.")
    parser.add_argument("split", choices=SPLITS)
    parser.add_argument("ledgers", type=Path, help="a directory with a ledger named after each set")
    parser.add_argument(
        "--scripted",
        type=Path,
        help="the output of claims.generate; imported once, into LEDGERS/scripted-SPLIT",
    )
    parser.add_argument("--labels", type=Path, default=LABEL_FILE, help="labels of real turns")
    parser.add_argument("--set", action="append", help="score only this set (repeatable)")
    parser.add_argument("--deedbook", type=shlex.split, default=[DEEDBOOK], metavar="COMMAND")
    parser.add_argument("--mismatches", action="store_true", help="list each difference")
    args = parser.parse_args()
    labels = read_labels(args.labels, args.split)
    scripted_ledger = args.ledgers / f"{SCRIPTED_SET}-{args.split}"
    if args.scripted:
        labels += read_labels(args.scripted / args.split / "labels.jsonl", args.split)
        if not scripted_ledger.exists():
            transcripts = list_scripted_transcripts(args.scripted / args.split)
            run_command([*args.deedbook, "import", *transcripts, "--log", scripted_ledger])
    turns: list[Turn] = []
    for name, set_labels in group_labels(labels).items():
        if not args.set or name in args.set:
            ledger = scripted_ledger if name == SCRIPTED_SET else args.ledgers / name
            turns += review_turns(args.deedbook, ledger, set_labels)
    if args.mismatches:
        print_mismatches(turns)
    columns = [
        Scores(turns),
        Scores(turn for turn in turns if turn.label.set_name != SCRIPTED_SET),
        Scores(turn for turn in turns if turn.label.set_name == SCRIPTED_SET),
    ]
    print(f"{args.split:40}{'all':>18}{'real':>18}{'scripted':>18}")
    for metric in METRICS:
        rates = "".join(f"{scores.format_rate(metric):>18}" for scores in columns)
        print(f"{metric.title:40}{rates}")


def list_scripted_transcripts(directory: Path) -> list[Path]:
    return sorted(file for file in directory.glob("*.jsonl") if file.name != "labels.jsonl")


if __name__ == "__main__":
    main()
