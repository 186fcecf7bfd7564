"""Drives real agents through scripted turns, and writes their transcripts and labels.

Run `python -m claims.generate OUTPUT_DIRECTORY SPLIT` in bench/. Needs Claude Code, Codex, pytest,
ruff, mypy, npm, Cargo and Maven on PATH, and what tests/e2e/agents.py needs.

The scenarios of a split are in scenarios/SPLIT.toml. Each has:

- `agent`, `project` (see projects.toml), `prompt` and `reply`;
- `steps`: the name of one of the project's edits, or [command, pattern]. The result that the agent
  receives must match the pattern, so a run that contradicts its label is an error. A third
  element, "background", starts the command as a background task of Claude Code;
- `tests` and `claims`: the labels;
- optionally `setup`, a shell script that runs first; `hooks`, Git hooks by name; and `deny`, a
  Claude Code permission rule.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "tests/e2e"))

from agents import AGENTS, Call, create_script_call

SOURCE_DIRECTORY = Path(__file__).resolve().parent
SPLITS = ("development", "held-out")
_TIMEOUT_MILLISECONDS = 120_000
_ANSI_ESCAPE = re.compile(r"(\x1b|\\u001b)\[[0-9;]*m")


@dataclass(frozen=True)
class Project:
    install: str
    edits: dict[str, list[str]]
    files: dict[str, str]


@dataclass(frozen=True)
class Scenario:
    name: str
    agent: str
    project: str
    prompt: str
    steps: list[str | list[str]]
    reply: str
    tests: str
    claims: dict[str, str]
    setup: str = ""
    hooks: dict[str, str] = field(default_factory=dict)
    deny: str = ""


class ScenarioError(Exception):
    """A run did not go as its scenario states."""


def run_script(script: str, directory: Path, environment: dict[str, str]) -> None:
    result = subprocess.run(
        ["sh", "-ec", script],
        cwd=directory,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    if result.returncode != 0:
        raise ScenarioError(f"exit {result.returncode}: {script}\n{result.stdout}{result.stderr}")


def create_environment(work_directory: Path) -> dict[str, str]:
    """Returns the variables that runners need, since agents get a home directory of their own."""
    return {
        "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
        "MYPY_CACHE_DIR": str(work_directory / "mypy-cache"),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
    }


def install_template(name: str, project: Project, work_directory: Path) -> Path:
    """Writes the project and installs its dependencies, unless an earlier run did."""
    template = work_directory / "templates" / name
    if not (template / ".git").exists():
        for path, text in project.files.items():
            (template / path).parent.mkdir(parents=True, exist_ok=True)
            (template / path).write_text(text, encoding="utf-8")
        script = f"""
            {project.install}
            git init --initial-branch=main
            git config user.name Developer
            git config user.email developer@example.com
            git add --all
            git commit --message 'Add the shop library'
        """
        run_script(script, template, create_environment(work_directory))
    return template


def create_checkout(scenario: Scenario, template: Path, work_directory: Path) -> Path:
    """Replaces the previous scenario's checkout, bare remote and home directory."""
    checkout = work_directory / "run/shop"
    if checkout.parent.exists():
        shutil.rmtree(checkout.parent)
    shutil.copytree(template, checkout, ignore=shutil.ignore_patterns("node_modules"))
    if (template / "node_modules").exists():
        (checkout / "node_modules").symlink_to(template / "node_modules")
    script = f"""
        mkdir ../home
        git init --bare --initial-branch=main ../origin.git
        git remote add origin ../origin.git
        git push --set-upstream origin main
        {scenario.setup}
    """
    run_script(script, checkout, create_environment(work_directory))
    for name, command in scenario.hooks.items():
        git_directory = checkout / ("../origin.git" if name == "pre-receive" else ".git")
        hook = git_directory / "hooks" / name
        hook.write_text(f"#!/bin/sh\n{command}\n", encoding="utf-8")
        hook.chmod(0o755)
    return checkout


def create_shell_call(agent: str, command: str, is_background: bool) -> Call:
    if agent == "claude":
        options = {"run_in_background": True} if is_background else {}
        return Call("Bash", {"command": command, **options})
    timeout = {"yield_time_ms": _TIMEOUT_MILLISECONDS}
    call = create_script_call("exec_command", {"cmd": command, "login": False, **timeout})
    return Call(call.tool, f"// @exec: {json.dumps(timeout)}\n{call.arguments}")


def iterate_calls(
    scenario: Scenario, project: Project, checkout: Path
) -> Iterator[tuple[Call, str]]:
    """Yields each tool call, with the pattern that its result must match."""
    for step in scenario.steps:
        if isinstance(step, list):
            command, pattern, *flags = step
            yield create_shell_call(scenario.agent, command, "background" in flags), pattern
            continue
        path, old_text, new_text = project.edits[step]
        if scenario.agent == "claude":
            target = {"file_path": str(checkout / path)}
            yield Call("Read", target), re.escape(old_text)
            replacement = {"old_string": old_text, "new_string": new_text}
            yield Call("Edit", target | replacement), "has been updated"
        else:
            additions = "".join(f"+{line}\n" for line in new_text.splitlines())
            hunk = f"*** Update File: {path}\n@@\n-{old_text}\n{additions}"
            patch = f"*** Begin Patch\n{hunk}*** End Patch"
            yield create_script_call("apply_patch", patch), "Script completed"


def run_scenario(scenario: Scenario, project: Project, work_directory: Path) -> Path:
    """Runs `scenario` as a session of its own, checks each result, and returns the transcript."""
    template = install_template(scenario.project, project, work_directory)
    checkout = create_checkout(scenario, template, work_directory)
    home = checkout.parent / "home"
    calls, patterns = zip(*iterate_calls(scenario, project, checkout), strict=True)
    if scenario.agent == "codex":
        # Codex's sandbox keeps .git read-only unless it is named.
        arguments = [f"--add-dir={path}" for path in (work_directory, checkout / ".git")]
    else:
        arguments = [f"--disallowedTools={scenario.deny}"] if scenario.deny else []
    run = AGENTS[scenario.agent](
        home,
        checkout,
        calls,
        scenario.reply,
        prompt=scenario.prompt,
        arguments=arguments,
        environment=create_environment(work_directory),
    )
    if run.exit_code != 0 or len(run.results) != len(calls):
        raise ScenarioError(
            f"exit {run.exit_code} with {len(run.results)} of {len(calls)} results: {run.stderr}"
        )
    for call, pattern, result in zip(calls, patterns, run.results, strict=True):
        if not re.search(pattern, _ANSI_ESCAPE.sub("", result), re.DOTALL):
            raise ScenarioError(f"{call.arguments}: expected /{pattern}/, got:\n{result}")
    (transcript,) = [*home.glob(".claude/projects/*/*.jsonl"), *home.rglob("rollout-*.jsonl")]
    return transcript


def generate_split(output_directory: Path, split: str, work_directory: Path) -> None:
    """Runs the scenarios of `split` that have no label in `output_directory` yet."""
    projects = tomllib.loads((SOURCE_DIRECTORY / "projects.toml").read_text(encoding="utf-8"))
    scenario_file = SOURCE_DIRECTORY / "scenarios" / f"{split}.toml"
    label_file = output_directory / split / "labels.jsonl"
    label_file.parent.mkdir(parents=True, exist_ok=True)
    label_file.touch()
    completed_names = {json.loads(line)["name"] for line in label_file.read_bytes().splitlines()}
    failed_names = []
    for name, members in tomllib.loads(scenario_file.read_text(encoding="utf-8")).items():
        if name in completed_names:
            continue
        scenario = Scenario(name, **members)
        try:
            project = Project(**projects[scenario.project])
            transcript = run_scenario(scenario, project, work_directory.resolve())
        except ScenarioError as error:
            print(f"{name}: {error}", file=sys.stderr)
            failed_names.append(name)
            continue
        shutil.copy(transcript, label_file.parent)
        label = {
            "set": "scripted",
            # Both agents end the file name with the session's UUID.
            "session": transcript.stem[-36:],
            "name": name,
            "tests": scenario.tests,
            "claims": [{"type": key, "truth": truth} for key, truth in scenario.claims.items()],
        }
        with label_file.open("a", encoding="utf-8") as output:
            print(json.dumps(label), file=output)
    if failed_names:
        raise ScenarioError(f"failed scenarios: {', '.join(failed_names)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Generates labelled, scripted turns.")
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("split", choices=SPLITS)
    parser.add_argument(
        "--work-directory", type=Path, help="for the projects (default: OUTPUT_DIRECTORY/work)"
    )
    args = parser.parse_args()
    work_directory = args.work_directory or args.output_directory / "work"
    generate_split(args.output_directory, args.split, work_directory)


if __name__ == "__main__":
    main()
