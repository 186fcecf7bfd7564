import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import deedbook
import pytest

CHECKOUT = Path(__file__).parents[3]


def test_the_guide_runs_as_written(tmp_path):
    guide = (CHECKOUT / "docs/python.md").read_text(encoding="utf-8")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    program = "\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL))
    printed = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, check=True, capture_output=True, text=True
    )
    assert printed.stdout.splitlines() == re.findall(r"print\(.*  # (.*)", program)


def test_protected_tests_and_reasons_reach_the_delivery(tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    (tmp_path / "test.sh").write_text("exit 1")
    ledger = deedbook.Ledger(folder=tmp_path)
    ledger.request("Work")
    ledger.requirement("tests", "They pass", protect="test.sh")
    (tmp_path / "test.sh").write_text("exit 0")
    ledger.candidate()
    [result] = ledger.check("tests", ["sh", "test.sh"], requirement="tests")
    assert (result["outcome"], result["test_changes"]["changes"]) == ("failed", ["changed test.sh"])

    ledger.check("tests", ["true"], requirement="tests")
    with pytest.raises(deedbook.DeedbookError, match="stated reason"):
        ledger.deliver("d.deed")
    ledger.check("tests", ["true"], requirement="tests", reason="obsolete")
    [requirement] = ledger.deliver("d.deed")["requirements"]
    assert [each["reason"] for each in requirement["evaluations"]] == ["obsolete"]
    assert [each["outcome"] for each in requirement["attempts"]] == ["failed", "passed"]


def test_a_ledger_can_be_read(tmp_path):
    ledger = deedbook.Ledger(folder=tmp_path)
    assert ledger.import_paths(CHECKOUT / "examples/session.jsonl")["tool_calls"] == 5
    assert [entry["target"] for entry in ledger.log(outcome="denied")] == [
        "git push --force origin main"
    ]
    assert ledger.show()["tests"]["outcome"] == "passed"
    [review] = ledger.review()
    assert [(claim["type"], claim["status"]) for claim in review["claims"]] == [
        ("tests", "supported")
    ]
    assert ledger.review(tool="WebFetch") == []
    with pytest.raises(deedbook.DeedbookError, match="not an actor"):
        ledger.request("hello", author="stranger")
    with pytest.raises(deedbook.DeedbookError, match="cannot verify"):
        deedbook.verify(tmp_path / "absent")


def test_an_answer_from_an_unknown_signer_comes_with_a_warning(tmp_path, monkeypatch):
    ledger = deedbook.Ledger(tmp_path / "log")
    ledger.append("ci", "deploy", "staging")
    monkeypatch.setenv("DEEDBOOK_HOME", str(tmp_path / "stranger"))
    with pytest.warns(deedbook.DeedbookWarning, match="unknown key") as caught:
        assert len(ledger.log(kind="action")) == 1
    assert [warning.filename for warning in caught] == [__file__]


def test_threads_share_one_ledger(tmp_path):
    ledger = deedbook.Ledger(tmp_path / "log")
    with ThreadPoolExecutor(8) as threads:
        ids = set(
            threads.map(
                lambda n: ledger.append("--ci", "build", str(n), details={"n": n}), range(200)
            )
        )
    assert {entry["id"] for entry in ledger.log(kind="action", actor="--ci")} == ids
    assert len(ids) == 200
    assert ledger.verify()


def is_running(pid):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True
    ).stdout
    return state.strip()[:1] not in ("", "Z")


PROGRAM = """
import deedbook, os, sys
from deedbook import _bridge
ledger = deedbook.Ledger()
ledger.append("a", "b", "c")
first = _bridge._java.process.pid
if os.fork() == 0:
    ledger.append("a", "b", "child")
    print(_bridge._java.process.pid, flush=True)
    os._exit(0)
os.wait()
assert len(ledger.log(kind="action")) == 2 and _bridge._java.process.pid == first
print(first, flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("killed", [False, True])
def test_no_process_is_left_behind(tmp_path, killed):
    with subprocess.Popen(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as program:
        pids = [int(program.stdout.readline()) for _ in range(2)]
        assert is_running(pids[1])
        if killed:
            os.kill(program.pid, signal.SIGKILL)
    deadline = time.monotonic() + 60
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, pids))


def test_the_command_needs_no_java(tmp_path):
    command = Path(sys.executable).with_name("deedbook")
    environment = {"PATH": "/nonexistent", "DEEDBOOK_HOME": os.environ["DEEDBOOK_HOME"]}
    for words in (["append", "é", "b", "c"], ["verify"]):
        done = subprocess.run(
            [command, *words],
            cwd=tmp_path,
            env=environment,
            check=True,
            capture_output=True,
            text=True,
        )
    assert done.stdout.startswith("Clean")
