"""Presses Tab in real shells, set up as docs/install.md says."""

import os
import pty
import re
import select
import subprocess

import pytest
from conftest import CHECKOUT, find_program, run_deedbook, run_deedbook_json

GUIDE = (CHECKOUT / "docs/install.md").read_text(encoding="utf-8")
SHELLS = {
    "bash": (["--norc", "--noprofile"], ":"),
    "zsh": (["-f"], "autoload compinit; compinit -u -D"),
    "fish": (["--no-config"], "true"),
}
EXPECTED_COMPLETIONS = {
    "imp": "import",
    "key pu": "key public",
    "key public --form": "key public --format",
    "hook ins": "hook install",
    "hook claude --pol": "hook claude --policy",
    "hook install claude --hel": "hook install claude --help",
    "--vers": "--version",
    "import sess": "import session.jsonl",
    "verify --trust sess": "verify --trust session.jsonl",
    "stats --tru": "stats --tru",
    "proxy -- server --jso": "proxy -- server --jso",
}


def read_until(terminal, pattern):
    output = ""
    while not (match := re.search(pattern, output)):
        assert select.select([terminal], [], [], 60)[0], output
        output += os.read(terminal, 4096).decode(errors="replace")
    return match


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_and_files(shell, work_directory):
    (work_directory / "session.jsonl").touch()
    assert run_deedbook_json("completion", shell)["script"] + "\n" == run_deedbook(
        "completion", shell
    )
    options, setup_command = SHELLS[shell]
    load_command = re.search(rf"\| {shell} \| `(.*)` \|", GUIDE)[1].replace("\\|", "|")
    path = f"{CHECKOUT}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"PATH": path, "HOME": str(work_directory.parent), "TERM": "dumb"}
    terminal, child_terminal = pty.openpty()
    command = ["setsid", "--ctty", find_program(shell), *options, "-i"]
    process = subprocess.Popen(
        command, stdin=child_terminal, stdout=child_terminal, stderr=child_terminal, env=variables
    )
    try:
        os.write(terminal, f"{setup_command}; {load_command}; printf '<%s>' ready\n".encode())
        read_until(terminal, "<ready>")
        for typed, expected in EXPECTED_COMPLETIONS.items():
            # After the Tab, Ctrl-A goes to the start, and the line is printed instead of run.
            os.write(terminal, f"deedbook {typed}\t\x01printf '<%s>' \x05 end\n".encode())
            words = read_until(terminal, r"<deedbook><(.*)><end>")[1].split("><")
            assert " ".join(words) == expected
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
        os.close(child_terminal)


def test_another_shell_is_refused():
    run_deedbook("completion", "csh", exit_code=64)
