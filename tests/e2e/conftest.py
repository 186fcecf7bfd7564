"""Runs the checkout's command beside real peers. A test whose peer is absent is skipped."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
DEEDBOOK = str(CHECKOUT / "deedbook")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skips_in_ci((yield))


def _fail_skips_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


def find_program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on the PATH")


def run_deedbook(*arguments, exit_code=0, **options):
    result = subprocess.run(
        [DEEDBOOK, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert result.returncode == exit_code, result.stdout + result.stderr
    return result.stdout


def run_deedbook_json(*arguments):
    return json.loads(run_deedbook(*arguments, "--json"))


def list_outcomes():
    entries = map(json.loads, run_deedbook("log", "--kind", "action", "--json").splitlines())
    return [
        (entry["tool"], entry["outcome"]) for entry in entries if entry["tool"] != "policy.decide"
    ]


@pytest.fixture(autouse=True)
def work_directory(tmp_path, monkeypatch):
    directory = tmp_path / "work"
    directory.mkdir()
    monkeypatch.chdir(directory)
    monkeypatch.setenv("DEEDBOOK_HOME", str(tmp_path / "deedbook-home"))
    monkeypatch.delenv("DEEDBOOK_LOG", raising=False)
    return directory


@pytest.fixture
def start_process():
    """Starts child processes that are terminated when the test ends."""
    processes = []

    def start_child(*arguments, **options):
        arguments = list(map(str, arguments))
        processes.append(subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **options))
        return processes[-1]

    yield start_child
    for process in reversed(processes):
        process.terminate()
        process.communicate(timeout=20)
