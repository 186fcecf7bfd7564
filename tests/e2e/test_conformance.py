"""Checks `deedbook verify` and conformance/verify.py against the published cases."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CHECKOUT, run_deedbook

sys.path.insert(0, str(CHECKOUT / "conformance"))
pytest.importorskip("nacl")
pytest.importorskip("rfc8785")

import make_cases
import verify
from unpack import CASES, unpack_case
from writer import FIRST_KEY, format_public_key

ANSWERS = {0: "valid", 1: "invalid", 2: "incomplete", 4: "unvouched"}
parametrize_cases = pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])


@pytest.fixture(scope="module")
def verify_path(tmp_path_factory):
    """Verifies with the checkout's build in one JVM, as the Python package does."""
    run_deedbook("--version")
    java, jar, _ = (CHECKOUT / "apps/cli/target/run/current").read_text().splitlines()
    options = f"@{CHECKOUT / 'apps/cli/jvm.options'}"
    arguments = [java, options, "-cp", jar, "dev.deedbook.cli.PythonBridge"]
    home = {"DEEDBOOK_HOME": str(tmp_path_factory.mktemp("home"))}
    with subprocess.Popen(
        arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as jvm:

        def send_request(path):
            message = {
                "id": 0,
                "operation": "verify",
                "request": {"input": str(path), "trust": format_public_key(FIRST_KEY)},
                "settings": {"working_directory": str(Path.cwd())},
                "environment": home,
            }
            print(json.dumps(message), file=jvm.stdin, flush=True)
            return json.loads(jvm.stdout.readline())["result"]

        yield send_request


@parametrize_cases
def test_the_command_gives_the_published_answer(case, verify_path, work_directory):
    path = unpack_case(case, work_directory / "case")
    output = verify_path(path)
    entry = (output.get("fault") or {}).get("entry")
    assert (ANSWERS.get(output["exit_code"]), entry) == (case["answer"], case["entry"]), output
    if case["answer"] != "invalid":
        verified, seal = verify.verify_ledger(path), output["seal"]
        assert (verified.size, verified.root, verified.key) == (
            seal["size"],
            seal["root"],
            seal["signer"],
        )


@parametrize_cases
def test_the_independent_verifier_gives_the_published_answer(case, work_directory):
    try:
        verified = verify.verify_ledger(unpack_case(case, work_directory / "case"))
        actual_answer = (
            "unvouched"
            if not verified.is_fully_verified
            else "incomplete"
            if verified.has_loss
            else "valid"
        )
        actual = (actual_answer, None)
    except verify.InvalidLedgerError as error:
        actual = ("invalid", error.entry)
    assert actual == (("valid", None) if "needs" in case else (case["answer"], case["entry"]))


@pytest.mark.parametrize("name", ["ledger", "ledger.deed"])
def test_the_independent_verifier_reads_what_deedbook_wrote(name):
    script, frozen = CHECKOUT / "conformance/verify.py", CHECKOUT / "conformance/format-1"
    output = subprocess.check_output([sys.executable, script, frozen / name], text=True)
    assert output.startswith("85 entries with the root b0756b85f0ef9036")


def test_the_published_cases_are_those_of_the_script():
    assert (CHECKOUT / "conformance/cases.json").read_text() == make_cases.generate_cases_json()
