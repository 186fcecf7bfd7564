"""Runs one turn of Claude Code or Codex, and sends a second prompt while a command is running.

Usage: `python queued_prompt_client.py PROGRAM ARGUMENT... PROMPT`. The model's script must run
WAIT_COMMAND, which blocks until the second prompt has been sent. Prints the session's id.
"""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

QUEUED_PROMPT = "Also keep the tests fast."
WAIT_COMMAND = "touch awaiting-prompt; until [ -e prompt-sent ]; do sleep 0.1; done"

Json = dict[str, Any]


class Connection:
    """JSON lines over a child process's standard input and output."""

    def __init__(self, command: list[str]) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self._request_ids = itertools.count(1)

    def send(self, message: Json) -> None:
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def read_until(self, predicate: Callable[[Json], bool]) -> Json:
        for line in self._process.stdout or ():
            message: Json = json.loads(line)
            if predicate(message):
                return message
        raise EOFError("the program closed its output before the expected message")

    def send_request(self, method: str, **params: Any) -> Any:
        request_id = next(self._request_ids)
        self.send({"id": request_id, "method": method, "params": params})
        response = self.read_until(lambda m: m.get("id") == request_id and "method" not in m)
        if "error" in response:
            raise RuntimeError(f"{method} failed: {response['error']}")
        return response["result"]

    def close(self) -> int:
        self._process.communicate()
        return self._process.returncode


def run_claude_turn(connection: Connection, prompt: str) -> str:
    def send_prompt(text: str) -> None:
        connection.send({"type": "user", "message": {"role": "user", "content": text}})

    send_prompt(prompt)
    connection.read_until(lambda message: WAIT_COMMAND in json.dumps(message))
    wait_for_command()
    send_prompt(QUEUED_PROMPT)
    # Claude Code answers control requests in order, so the prompt is queued once this is answered.
    request = {"subtype": "mcp_status"}
    connection.send({"type": "control_request", "request_id": "sync", "request": request})
    connection.read_until(lambda message: message["type"] == "control_response")
    Path("prompt-sent").touch()
    return str(connection.read_until(lambda message: message["type"] == "result")["session_id"])


def run_codex_turn(connection: Connection, prompt: str) -> str:
    connection.send_request("initialize", clientInfo={"name": "test", "version": "1"})
    connection.send({"method": "initialized"})
    started = connection.send_request("thread/start", config={"bypass_hook_trust": True})
    thread_id: str = started["thread"]["id"]
    turn = connection.send_request(
        "turn/start", threadId=thread_id, input=[{"type": "text", "text": prompt}]
    )
    connection.read_until(lambda message: WAIT_COMMAND in json.dumps(message))
    wait_for_command()
    connection.send_request(
        "turn/steer",
        threadId=thread_id,
        expectedTurnId=turn["turn"]["id"],
        input=[{"type": "text", "text": QUEUED_PROMPT}],
    )
    Path("prompt-sent").touch()
    connection.read_until(
        lambda m: m.get("method") == "turn/completed" and m["params"]["threadId"] == thread_id
    )
    return thread_id


def wait_for_command() -> None:
    while not Path("awaiting-prompt").exists():
        time.sleep(0.05)


def main(*arguments: str) -> int:
    *command, prompt = arguments
    connection = Connection(command)
    run_turn = run_claude_turn if command[0] == "claude" else run_codex_turn
    print(run_turn(connection, prompt))
    return connection.close()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
