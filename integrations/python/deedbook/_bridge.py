"""The one Java process that carries out every call. See PythonBridge.java for its side."""

import atexit
import contextlib
import itertools
import json
import os
import subprocess
import sys
import threading
import traceback
import warnings
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from . import _runtime

_BUG = 70


class DeedbookError(ValueError):
    """A call failed. `exit_code` is the one that the command line would give."""

    def __init__(self, message: str, exit_code: int = 65) -> None:
        super().__init__(message)
        self.exit_code = exit_code


class DeedbookWarning(UserWarning):
    """A call succeeded, with a caveat: its ledger is sealed by an unknown key, for example."""


@dataclass(frozen=True)
class Response:
    """The outcome of one operation. `result` is None if it failed before it had one."""

    exit_code: int
    items: list[Any]
    notes: list[str]
    warnings: list[str]
    result: dict[str, Any] | None = None
    error: str | None = None
    text: str = ""

    def create_error(self) -> Exception:
        message = "\n".join([*self.notes, self.error or json.dumps(self.result)])
        if self.exit_code == _BUG:
            return RuntimeError(message)
        return DeedbookError(message, self.exit_code)

    def get_result(self) -> dict[str, Any]:
        """Returns the result, whatever the exit code, or raises if there is none."""
        if self.result is None:
            raise self.create_error()
        return self.result

    def require_success(self) -> Self:
        if self.exit_code != 0:
            raise self.create_error()
        return self


class _BridgeProcess:
    """A running bridge. It ends when its input closes, so even a killed parent leaves nothing."""

    def __init__(self) -> None:
        # In a session of its own, so that a Ctrl-C that the program handles does not end it.
        self.process = subprocess.Popen(
            _runtime.create_java_command("PythonBridge"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_runtime.create_environment(),
            cwd=Path.cwd().anchor,
            start_new_session=True,
        )
        assert self.process.stdin
        assert self.process.stdout
        self.requests = self.process.stdin
        self.responses = self.process.stdout
        self.pending: dict[int, Future[Response]] = {}
        self.ended = False
        threading.Thread(target=self._dispatch_responses, name="deedbook", daemon=True).start()

    def _dispatch_responses(self) -> None:
        with contextlib.suppress(ValueError):  # The last line of a killed process may be cut.
            for line in self.responses:
                members = json.loads(line)
                future = self.pending.pop(members.pop("id"))
                future.set_result(Response(**members))
        self.ended = True
        self.process.kill()
        self.process.wait()
        with _lock:
            for future in self.pending.values():
                future.set_exception(_create_exit_error())

    def stop(self) -> None:
        with contextlib.suppress(OSError):
            self.requests.close()
        self.process.wait()


def _create_exit_error() -> RuntimeError:
    return RuntimeError("Deedbook's Java process ended; this call may or may not be recorded")


_lock = threading.Lock()
_ids = itertools.count()
_java: _BridgeProcess | None = None
_inherited: list[_BridgeProcess] = []


def send_request(
    operation: str, request: Mapping[str, object], settings: Mapping[str, object]
) -> Response:
    """Executes an operation of OperationRegistry.java, and waits for its response."""
    global _java
    request_id = next(_ids)
    message = {
        "id": request_id,
        "operation": operation,
        "request": request,
        "settings": settings,
        "environment": dict(os.environ),
    }
    line = json.dumps(message).encode() + b"\n"
    future: Future[Response] = Future()
    with _lock:
        if _java is None or _java.ended:
            _java = _BridgeProcess()
        _java.pending[request_id] = future
        with contextlib.suppress(BrokenPipeError):  # The reading thread then fails the call.
            _java.requests.write(line)
            _java.requests.flush()
    response = future.result()
    for text in response.warnings:
        warnings.warn(text, DeedbookWarning, stacklevel=_get_caller_stack_level())
    return response


def _get_caller_stack_level() -> int:
    """How far up the stack the first frame outside this package lies."""
    packages = (
        frame.f_globals.get("__package__") for frame, _ in traceback.walk_stack(sys._getframe(1))
    )
    return len(list(itertools.takewhile(lambda name: name == __package__, packages))) + 1


@atexit.register
def _stop_bridge() -> None:
    if _java is not None:
        _java.stop()


def _detach_after_fork() -> None:
    """A forked child starts its own bridge, and must not hold the parent's open."""
    global _java, _lock
    if _java is not None:
        # The file objects stay alive and untouched: a thread that is gone may hold their locks.
        _inherited.append(_java)
        with Path(os.devnull).open("r+b") as null_device:
            os.dup2(null_device.fileno(), _java.requests.fileno(), inheritable=False)
            os.dup2(null_device.fileno(), _java.responses.fileno(), inheritable=False)
    _java = None
    _lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_detach_after_fork)
