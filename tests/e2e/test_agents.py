"""Hooks, as the real agent programs call them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from agents import AGENTS, Call
from conftest import DEEDBOOK, find_program, run_deedbook, run_deedbook_json

TRUST_FLAGS = {
    "codex": ["--dangerously-bypass-hook-trust", "--trust"],
    "copilot": ["--trust-folder"],
}
TRANSCRIPT_DIRECTORIES = {"claude": ".claude/projects", "codex": ".codex/sessions"}
POLICY = """
permit (principal, action, resource);
@id("no-touching") forbid (principal, action, resource)
when { context.input has command && context.input.command like "touch *" };
"""
PROFILE = "deedbook-policy-enforced-v1"


def install_policy(name, source=POLICY):
    Path("policy").mkdir()
    Path("policy/agents.cedar").write_text(source)
    run_deedbook("hook", "install", name, "--policy", "policy")


def run_agent(name, work_directory, commands, **environment):
    for required in (name, "unshare", "ip"):
        find_program(required)
    home = work_directory.parent / "home"
    home.mkdir()
    variables = {"DEEDBOOK_HOME": os.environ["DEEDBOOK_HOME"], **environment}
    result = AGENTS[name](
        home,
        work_directory,
        commands,
        "All done.",
        arguments=TRUST_FLAGS.get(name, []),
        environment=variables,
    )
    assert result.exit_code == 0, result.stderr
    return result, home


@pytest.mark.parametrize("name", AGENTS)
def test_each_call_is_recorded_once_without_output_to_the_model(name, work_directory):
    run_deedbook("hook", "install", name)
    result, home = run_agent(
        name, work_directory, ["echo one", "echo two; exit 3", ["echo duplicate", "echo duplicate"]]
    )
    session = run_deedbook_json("show", "last")
    counts = [session[key] for key in ("tool_calls", "failed", "unanswered")]
    assert (len(session["prompts"]), counts) == (1, [4, 1, 0])
    assert not any("deedbook" in output.lower() for output in result.results)
    if name in TRANSCRIPT_DIRECTORIES:
        run_deedbook("import", home / TRANSCRIPT_DIRECTORIES[name])
        imported = run_deedbook_json("show", "last")
        assert [imported[key] for key in ("prompts", "commands")] == [
            session[key] for key in ("prompts", "commands")
        ]
    run_deedbook("verify")


@pytest.mark.parametrize("name", AGENTS)
def test_a_denied_call_does_not_run_and_the_model_receives_the_reason(name, work_directory):
    install_policy(name)
    # Gemini CLI hides most environment variables from its hooks when it runs in GitHub Actions.
    result, home = run_agent(
        name, work_directory, ["touch denied", "echo > allowed"], GITHUB_SHA="0" * 40
    )
    assert (Path("denied").exists(), Path("allowed").exists()) == (False, True)
    assert "no-touching" in result.results[0]
    if name in TRANSCRIPT_DIRECTORIES:
        run_deedbook("import", home / TRANSCRIPT_DIRECTORIES[name])
    run_deedbook("verify", "--require-profile", PROFILE)


def test_a_skill_cannot_run_a_denied_command(work_directory):
    install_policy("claude")
    skill = Path(".claude/skills/probe/SKILL.md")
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: probe\ndescription: Probe\n---\n!`touch denied`\n")
    run_agent("claude", work_directory, [Call("Skill", {"skill": "probe"})])
    assert not Path("denied").exists()
    commands = run_deedbook_json("show", "last")["commands"]
    assert [(command["target"], command["outcome"]) for command in commands] == [
        ("touch denied", "denied")
    ]


def type_into_shell(work_directory):
    script = (
        'const shell = await tools.exec_command({cmd: "sh", tty: true, yield_time_ms: 300});'
        'const chars = "touch typed; exit\\n";'
        "text(await tools.write_stdin({session_id: shell.session_id, chars}));"
    )
    return run_agent("codex", work_directory, [Call("exec", script)])


def test_a_policy_denies_a_shell_whose_input_fires_no_hook(work_directory):
    install_policy("codex")
    result, _ = type_into_shell(work_directory)
    assert not Path("typed").exists()
    assert "@interactive" in result.results[0]


def test_a_policy_can_permit_an_interactive_shell(work_directory):
    install_policy("codex", "@interactive permit (principal, action, resource);")
    type_into_shell(work_directory)
    assert Path("typed").exists()


def test_a_checkout_that_is_not_built_denies_a_call_without_waiting_for_the_build(work_directory):
    shutil.copy(DEEDBOOK, work_directory)
    prepare = Path("apps/cli/prepare")
    prepare.parent.mkdir(parents=True)
    prepare.write_text("#!/bin/sh\nexit 99\n")
    prepare.chmod(0o755)
    result = subprocess.run(
        ["./deedbook", "hook", "claude", "--policy", "policy"],
        input='{"hook_event_name": "PreToolUse"}',
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert "denied this call" in result.stderr
