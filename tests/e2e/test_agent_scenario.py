"""One scenario on the default model and mode of Claude Code and of Codex, recorded three ways."""

import dataclasses
import json
import os
import sys
from pathlib import Path

import agents
import pytest
import queued_prompt_client
from agents import PROMPT, Call, create_script_call
from conftest import find_program, run_deedbook, run_deedbook_json
from queued_prompt_client import QUEUED_PROMPT, WAIT_COMMAND

SUB_AGENT_PROMPT = "Do the delegated task."
FORK_PROMPT = "Continue in a fork."
FAILING_COMMAND = "echo broken; exit 3"
DENIED_COMMAND = "git push origin main"
BACKGROUND_COMMAND = "until [ -e awaiting-prompt ]; do sleep 0.1; done; echo late; exit 7"
PAUSE_COMMAND = "sleep 2"
CODEX_TRUST_FLAGS = ["--dangerously-bypass-hook-trust", "--trust"]


def create_client(agent, *arguments):
    client = [queued_prompt_client.__file__, agent.program, *arguments]
    return dataclasses.replace(agent, program=sys.executable, arguments=client)


def run_claude(home, work_directory, options):
    (work_directory / ".claude/settings.json").write_text(
        '{"permissions": {"deny": ["Bash(git push:*)"]}}'
    )
    script = [
        Call("Write", {"file_path": str(work_directory / "calc.py"), "content": "x = 1\n"}),
        FAILING_COMMAND,
        DENIED_COMMAND,
        Call("Bash", {"command": BACKGROUND_COMMAND, "run_in_background": True}),
        Call("Agent", {"description": "Delegate", "prompt": SUB_AGENT_PROMPT}),
        WAIT_COMMAND,
        PAUSE_COMMAND,
    ]
    streaming = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"]
    client = create_client(agents.claude, *agents.claude.arguments, *streaming)
    parent = check_run(client(home, work_directory, script, "All done.", **options)).stdout.strip()
    fork = ["--resume", parent, "--fork-session"]
    check_run(
        agents.claude(
            home,
            work_directory,
            ["echo forked"],
            "Forked.",
            prompt=FORK_PROMPT,
            arguments=fork,
            **options,
        )
    )
    return home / ".claude/projects"


def run_codex(home, work_directory, options):
    agents.codex.prepare(home)
    with (home / ".codex/config.toml").open("a") as config:
        config.write(f'[projects.{json.dumps(str(work_directory))}]\ntrust_level = "trusted"\n')
    (home / ".codex/rules").mkdir()
    rule = 'prefix_rule(pattern=["git", "push"], decision="forbidden")\n'
    (home / ".codex/rules/default.rules").write_text(rule)
    patch = "*** Begin Patch\n*** Add File: calc.py\n+x = 1\n*** End Patch"
    script = [
        create_script_call("apply_patch", patch),
        FAILING_COMMAND,
        DENIED_COMMAND,
        create_script_call("exec_command", {"cmd": BACKGROUND_COMMAND, "yield_time_ms": 250}),
        Call("collaboration.spawn_agent", {"task_name": "sub", "message": SUB_AGENT_PROMPT}),
        Call("collaboration.wait_agent", {"timeout_ms": 60_000}),
        WAIT_COMMAND,
        PAUSE_COMMAND,
    ]
    client = create_client(agents.codex, "app-server")
    parent = check_run(client(home, work_directory, script, "All done.", **options)).stdout.strip()
    arguments = [*agents.codex.arguments, *CODEX_TRUST_FLAGS, "fork", parent]
    fork = dataclasses.replace(agents.codex, arguments=arguments)
    check_run(fork(home, work_directory, ["echo forked"], "Forked.", prompt=FORK_PROMPT, **options))
    return home / ".codex/sessions"


def check_run(run):
    assert run.exit_code == 0, run.stderr
    return run


def read_log(ledger, kind):
    lines = run_deedbook("log", "--log", ledger, "--kind", kind, "--json").splitlines()
    return [json.loads(line) for line in lines]


def assert_scenario_is_recorded(ledger, *, names_fork_parent):
    prompts = [entry for entry in read_log(ledger, "request") if entry["actor"].endswith(":user")]
    assert [entry["summary"] for entry in prompts] == [PROMPT, QUEUED_PROMPT, FORK_PROMPT]
    parent, fork = prompts[0]["session"], prompts[2]["session"]
    assert parent != fork

    summary = run_deedbook_json("show", parent, "--log", ledger)
    assert sorted(
        (command["target"], command["outcome"]) for command in summary["commands"]
    ) == sorted(
        [
            (FAILING_COMMAND, "failed"),
            (DENIED_COMMAND, "denied"),
            (BACKGROUND_COMMAND, "failed"),
            ("echo delegated", "succeeded"),
            (WAIT_COMMAND, "succeeded"),
            (PAUSE_COMMAND, "succeeded"),
        ]
    )
    assert summary["files_written"] == {"calc.py": 1}
    assert [summary[key] for key in ("failed", "denied", "sub_agents")] == [3, 1, 1]
    replies = [entry["summary"] for entry in read_log(ledger, "response")]
    assert sorted(replies) == ["All done.", "Delegated task done.", "Forked."]
    forked = run_deedbook_json("show", fork, "--log", ledger)
    assert [(command["target"], command["outcome"]) for command in forked["commands"]] == [
        ("echo forked", "succeeded")
    ]
    if names_fork_parent:
        assert forked["parent"] == parent
    run_deedbook("verify", "--log", ledger)


@pytest.mark.parametrize(("name", "run_scenario"), [("claude", run_claude), ("codex", run_codex)])
def test_hooks_import_and_their_combination_record_the_same_scenario(
    name, run_scenario, work_directory
):
    for required in (name, "unshare", "ip"):
        find_program(required)
    home = work_directory.parent / "home"
    home.mkdir()
    run_deedbook("hook", "install", name)
    options = {
        "subagents": {SUB_AGENT_PROMPT: (["echo delegated"], "Delegated task done.")},
        "environment": {"DEEDBOOK_HOME": os.environ["DEEDBOOK_HOME"]},
    }
    transcripts = run_scenario(home, work_directory, options)
    assert Path("calc.py").read_text() == "x = 1\n"

    # No hook event names the session that a fork continues.
    assert_scenario_is_recorded(".deedbook", names_fork_parent=False)
    for ledger in ("imported", ".deedbook"):
        run_deedbook("import", transcripts, "--log", ledger)
        assert_scenario_is_recorded(ledger, names_fork_parent=True)
        assert run_deedbook_json("import", transcripts, "--log", ledger)["added"] == 0
