"""Runs plans as whole processes, stops them, and validates their records with TRACE's tools."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import CHECKOUT, DEEDBOOK, find_program, run_deedbook, run_deedbook_json


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(pid):
    stat = Path(f"/proc/{pid}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("whole_group", [False, True])
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_nothing_running_and_resumes(
    signal_number, whole_group, start_process
):
    Path("top.yaml").write_text(
        "tasks:\n  first: {run: echo first >> done}\n"
        "  nested: {needs: first, run: deedbook run a.yaml && deedbook run b.yaml}\n"
    )
    Path("a.yaml").write_text("tasks:\n  a: {run: echo a >> done}\n")
    Path("b.yaml").write_text(
        "tasks:\n  b: {run: echo b >> done}\n  stuck: {needs: b, run: sh stuck}\n"
    )
    Path("stuck").write_text(
        "test -f pids && exit\ntrap '' TERM\nsleep 300 &\nchild=$!\nsetsid sleep 300 &\n"
        "echo $$ $child $! > draft; mv draft pids; wait\n"
    )
    run = start_process(
        "env", "--default-signal", DEEDBOOK, "run", "top.yaml", "--yes", start_new_session=True
    )
    wait_until(Path("pids").exists)
    run_deedbook("export", "--format", "trace", "--out", "early", exit_code=65)
    (os.killpg if whole_group else os.kill)(run.pid, signal_number)
    assert run.wait(60) != 0
    wait_until(lambda: not any(map(is_running, Path("pids").read_text().split())))

    run_deedbook("run", "top.yaml", "--resume")
    assert Path("done").read_text().split() == ["first", "a", "b"]
    assert run_deedbook_json("replay", "--re-derive")["outcome"] == "reproduced"


def test_an_active_run_is_not_resumed(start_process):
    Path("plan.yaml").write_text("tasks:\n  a: {run: echo a >> began; sleep 300}\n")
    start_process(DEEDBOOK, "run", "plan.yaml", "--yes")
    wait_until(Path("began").exists)
    run_deedbook("run", "plan.yaml", "--resume", exit_code=65)
    assert Path("began").read_text() == "a\n"


def test_a_stopped_run_prints_the_resume_command(start_process):
    Path("my plan.yaml").write_text("tasks: {a: {run: deedbook run inner.yaml}}")
    Path("inner.yaml").write_text("tasks: {b: {run: touch began; sleep 300}}")
    with Path("stderr").open("w") as stderr_file:
        run = start_process(
            DEEDBOOK, "run", "my plan.yaml", "--yes", "--log", "kept", stderr=stderr_file
        )
        wait_until(Path("began").exists)
        run.terminate()
        run.wait(60)
    assert "`deedbook run 'my plan.yaml' --log kept --resume`" in Path("stderr").read_text()


def test_depth_and_data_class_bound_a_delegation():
    Path("loop.yaml").write_text(
        "max_depth: 3\ntasks:\n  again: {run: echo x >> depth; deedbook run loop.yaml}\n"
    )
    run_deedbook("run", "loop.yaml", "--yes", exit_code=1)
    assert len(Path("depth").read_text().split()) == 3
    Path("top.yaml").write_text("tasks:\n  a: {run: deedbook run lax.yaml 2> stderr}\n")
    Path("lax.yaml").write_text("data_class: internal\ntasks:\n  b: {run: touch ran}\n")
    run_deedbook("run", "top.yaml", "--yes", exit_code=1)
    assert "less strict than confidential" in Path("stderr").read_text()
    assert not Path("ran").exists()


@pytest.mark.parametrize("source", ["run", "session"])
def test_records_pass_the_trace_reference_tools(source):
    trace = pytest.importorskip("agentrust_trace")
    if source == "run":
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash"}
        Path("event").write_text(json.dumps(event | {"tool_use_id": "1", "agent_id": "helper"}))
        Path("top.yaml").write_text("tasks:\n  a: {run: deedbook run child.yaml}\n")
        Path("child.yaml").write_text(
            "tasks:\n  b: {run: deedbook hook claude < event, produces: event}\n"
        )
        run_deedbook("run", "top.yaml", "--yes")
    else:
        run_deedbook("import", CHECKOUT / "examples/session.jsonl")
    files = run_deedbook_json("export", "--format", "trace", "--out", "records")["files"]
    assert len(files) == (4 if source == "run" else 2)
    for file in files:
        record = json.loads(Path("records", file).read_text())
        trace.verify_record(record, record["cnf"]["jwk"])
        suite = [
            find_program("trace-tests"),
            "verify",
            "--level",
            "0",
            "--record",
            f"records/{file}",
        ]
        subprocess.run(suite, check=True, capture_output=True)
    assert record["tool_transcript"]["call_count"] > 0
    run_deedbook("verify", "records", "--against", ".deedbook")
