"""Claims and risky actions in the report, opened in Chromium."""

from pathlib import Path

import pytest
from conftest import CHECKOUT, run_deedbook
from test_report import browser, expect, open_report, open_view  # noqa: F401

MARKUP = "<b>main</b>"


@pytest.mark.parametrize("with_content", [False, True])
def test_claims_and_risks_are_shown_as_text(with_content, open_report):  # noqa: F811
    transcript = (CHECKOUT / "examples/session.jsonl").read_text()
    Path("s.jsonl").write_text(
        transcript.replace("I did not push", "I pushed the commit").replace(
            "origin main", f"origin '{MARKUP}'"
        )
    )
    run_deedbook("import", "s.jsonl")
    run_deedbook("report", "--out", "r.html", *(["--with-content"] if with_content else []))
    page = open_report("r.html")
    expect(page.locator(".verdict.bad")).to_contain_text("1 unsupported claim and 1 risky action")
    open_view(page, "Sessions")
    expect(page.locator(".findings .badge")).to_have_text(["contradicted", "supported", "denied"])
    expect(page.locator("main b")).to_have_count(0)
    findings = "".join(page.locator(".findings").all_inner_texts())
    assert ("pushed" in findings, MARKUP in findings) == (with_content, with_content)
