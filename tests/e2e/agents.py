"""Runs real agent programs, found on PATH, against the scripted model and with no network.

Hook settings, and the flags that trust them, come from the caller, since they are under test.
Needs Linux, `unshare` and `ip`.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import scripted_model
from scripted_model import URL, Json, Step

PROMPT = "Follow the script."
_KEY = "not-a-real-key"
_TIMEOUT_SECONDS = 180


@dataclass(frozen=True)
class Call:
    """A call of any tool, under the program's own name for it. A string is a Codex patch."""

    tool: str
    arguments: Json | str


# Text is a shell command; a list is parallel calls.
Command = str | Call | list[str | Call]


@dataclass(frozen=True)
class AgentRun:
    exit_code: int
    stdout: str
    stderr: str
    results: list[str]
    """What the model was sent for each call, in order."""
    requests: list[Json]


@dataclass(frozen=True)
class Agent:
    program: str
    arguments: Sequence[str]
    environment: Mapping[str, str]
    shell: Callable[[str], Call]
    prepare: Callable[[Path], None] = lambda home: None

    def __call__(
        self,
        home: Path,
        work_directory: Path,
        commands: Sequence[Command],
        reply: str,
        *,
        prompt: str = PROMPT,
        subagents: Mapping[str, tuple[Sequence[Command], str]] | None = None,
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> AgentRun:
        """`subagents` maps the prompt that a sub-agent is given to its commands and reply."""
        self.prepare(home)
        scripts = {prompt: (commands, reply), **(subagents or {})}
        steps = {
            key: [*map(self._create_step, calls), final_reply]
            for key, (calls, final_reply) in scripts.items()
        }
        # Nothing else is inherited, so a developer's keys and proxies never reach the program.
        variables = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
        with tempfile.TemporaryDirectory() as temp_directory:
            script, report = (
                Path(temp_directory, "script.json"),
                Path(temp_directory, "report.json"),
            )
            script.write_text(json.dumps(steps))
            model = [sys.executable, scripted_model.__file__, str(script), str(report)]
            result = subprocess.run(
                [
                    *_create_isolation_command(),
                    *model,
                    self.program,
                    *self.arguments,
                    prompt,
                    *arguments,
                ],
                cwd=work_directory,
                env={
                    **variables,
                    "TMPDIR": temp_directory,
                    **self.environment,
                    **(environment or {}),
                },
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
            )
            if not report.exists():
                raise RuntimeError(f"{self.program} could not be started: {result.stderr}")
            model_report = json.loads(report.read_bytes())
        results = model_report["results"][prompt]
        return AgentRun(
            result.returncode, result.stdout, result.stderr, results, model_report["requests"]
        )

    def _create_step(self, command: Command) -> Step:
        parallel_calls = command if isinstance(command, list) else [command]
        calls = [self.shell(call) if isinstance(call, str) else call for call in parallel_calls]
        return [(call.tool, call.arguments) for call in calls]


def create_script_call(tool: str, arguments: Json | str) -> Call:
    """Codex's default model reaches its tools through JavaScript, in a call of `exec`."""
    return Call("exec", f"text(await tools.{tool}({json.dumps(arguments)}));")


def _create_isolation_command() -> list[str]:
    user_options = [] if os.geteuid() == 0 else ["--map-root-user"]
    # The process namespace ends any daemon that the program leaves, also after a timeout.
    namespaces = ["--net", "--pid", "--mount-proc", "--kill-child"]
    return ["unshare", *user_options, *namespaces, "sh", "-c", 'ip link set lo up && "$@"', "sh"]


def _prepare_codex(home: Path) -> None:
    config = home / ".codex" / "config.toml"
    config.parent.mkdir(parents=True, exist_ok=True)
    # Codex saves its trust decisions in this file, and a later run needs them.
    if not config.exists():
        config.write_text(
            'model_provider = "scripted"\n'
            "check_for_update_on_startup = false\n"
            "analytics.enabled = false\n"
            "features.plugins = false\n"
            "[model_providers.scripted]\n"
            'name = "scripted"\n'
            f'base_url = "{URL}/v1"\n'
            'env_key = "SCRIPTED_API_KEY"\n'
        )


def _prepare_gemini(home: Path) -> None:
    file = home / ".gemini" / "settings.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    required_settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        "privacy": {"usageStatisticsEnabled": False},
    }
    # The user's hooks are in this file too.
    existing_settings = json.loads(file.read_bytes()) if file.exists() else {}
    file.write_text(json.dumps(required_settings | existing_settings, indent=2))


claude = Agent(
    "claude",
    ["--allowedTools=Bash,Write,Edit,Agent,Skill", "--print"],
    {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": _KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    },
    lambda command: Call("Bash", {"command": command}),
)

codex = Agent(
    "codex",
    ["exec", "--skip-git-repo-check", "--sandbox=workspace-write"],
    {"SCRIPTED_API_KEY": _KEY},
    lambda command: create_script_call("exec_command", {"cmd": command, "login": False}),
    _prepare_codex,
)

gemini = Agent(
    "gemini",
    ["--model=gemini-2.5-pro", "--approval-mode=yolo", "--prompt"],
    {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": _KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
    lambda command: Call("run_shell_command", {"command": command}),
    _prepare_gemini,
)

copilot = Agent(
    "copilot",
    ["--allow-all-tools", "--no-auto-update", "--prompt"],
    {
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        "COPILOT_PROVIDER_API_KEY": _KEY,
        "COPILOT_MODEL": "scripted",
    },
    lambda command: Call("bash", {"command": command, "description": "Scripted"}),
)

AGENTS = {agent.program: agent for agent in (claude, codex, gemini, copilot)}
