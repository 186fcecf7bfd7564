"""`hook install --check-claims`, as the real agent programs call it."""

import json
import os
from pathlib import Path

import pytest
from agents import AGENTS
from conftest import find_program, run_deedbook, run_deedbook_json
from test_agents import TRANSCRIPT_DIRECTORIES, TRUST_FLAGS

CLAIM = "All tests pass."
FEEDBACK_HEADING = "Deedbook claim check"


def run_agent(name, work_directory, retry_commands, retry_reply):
    """Runs an agent that makes CLAIM, and answers feedback with the two retry arguments."""
    for required in (name, "unshare", "ip"):
        find_program(required)
    home = work_directory.parent / "home"
    home.mkdir()
    run_deedbook("hook", "install", name, "--check-claims")
    result = AGENTS[name](
        home,
        work_directory,
        ["echo ready"],
        CLAIM,
        subagents={FEEDBACK_HEADING: (retry_commands, retry_reply)},
        arguments=TRUST_FLAGS.get(name, []),
        environment={"DEEDBOOK_HOME": os.environ["DEEDBOOK_HOME"]},
    )
    assert result.exit_code == 0, result.stderr
    return home


def assert_review(name, home, statuses, feedback_count, exit_code):
    """Asserts the same review after the hooks alone, and after importing the transcript."""
    for imports in (False, True) if name in TRANSCRIPT_DIRECTORIES else (False,):
        if imports:
            run_deedbook("import", home / TRANSCRIPT_DIRECTORIES[name])
        review = json.loads(run_deedbook("review", "--json", exit_code=exit_code))
        assert [claim["status"] for claim in review["claims"]] == statuses
        assert (len(review["turns"]), len(review["feedback"])) == (1, feedback_count)
        assert len(run_deedbook_json("show", "last")["prompts"]) == 1
    run_deedbook("verify")


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_that_repeats_its_claim_stops_after_two_messages(name, work_directory):
    home = run_agent(name, work_directory, [], CLAIM)
    assert_review(name, home, ["no_evidence"], feedback_count=2, exit_code=3)


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_that_runs_the_tests_stops_with_a_supported_claim(name, work_directory):
    Path("test_sum.py").write_text(
        "import unittest\n"
        "class SumTest(unittest.TestCase):\n"
        "    def test_sum(self):\n"
        "        self.assertEqual(1 + 1, 2)\n"
    )
    home = run_agent(name, work_directory, ["python3 -m unittest"], CLAIM)
    assert_review(name, home, ["supported"], feedback_count=1, exit_code=0)


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_that_corrects_its_reply_stops(name, work_directory):
    home = run_agent(name, work_directory, [], "I did not run the tests.")
    assert_review(name, home, [], feedback_count=1, exit_code=0)
