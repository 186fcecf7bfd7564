"""Opens reports in Chromium, from files, and uses them as a reader would."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import CHECKOUT, DEEDBOOK, find_program, run_deedbook, run_deedbook_json

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

SCENARIO_SCRIPT = r"""
git init -q
git config user.name test && git config user.email test@example.invalid
printf '%s\n' '*.html' '*.deed' '*.json' policy phrase > .gitignore
deedbook import "$CHECKOUT/examples/session.jsonl"

deedbook request add "Add up 1 to 10, quickly"
deedbook requirement add tests "The sum is 55"
deedbook requirement add docs "The formula is explained"
try() { echo "$2" > sum.sh && deedbook candidate add --name "$1"; }
try loop 's=0; for i in $(seq 10); do s=$((s + i)); done; echo $s'
try guess 'echo 54'
try formula 'echo $((10 * 11 / 2))'
deedbook check --all --criterion tests --requirement tests -- sh -c 'test "$(sh sum.sh)" = 55'
deedbook check --all --criterion speed --score -- sh -c 'wc -c < sum.sh'
deedbook select --among loop guess formula --by speed --lowest --name round-1
for name in documented tidied; do
  git add . && git commit -qm next
  echo "# $name" >> sum.sh && deedbook candidate add --name $name
done
deedbook retract --criterion speed --reason "It measured length, not time"

mkdir policy && echo 'correct horse battery' > phrase
cat > policy/agents.cedar <<'END'
@id("ask") @approval permit (principal, action, resource);
@id("no-rm") forbid (principal, action, resource) when { context.input.command like "rm *" };
END
deedbook approver add lead --policy policy --passphrase-file phrase
hook() {
  printf '{"hook_event_name":"%s","session_id":"release-day","tool_use_id":"%s","tool_name":"Bash",
    "tool_input":{"command":"%s"},"tool_response":"done"}' "$@" |
    deedbook hook claude --policy policy
}
hook PreToolUse a 'rm -rf build' || true
hook PreToolUse b 'git push origin v1' &
for _ in $(seq 100); do
  held=$(deedbook approve --json | grep -oE '"id": ?"[0-9a-f]+' | grep -oE '[0-9a-f]+$') && break
done
deedbook approve "$held" --passphrase-file phrase
wait
hook PostToolUse b 'git push origin v1'

echo 'tasks: {app: {run: touch app.bin && deedbook append ci write app.bin, produces: app.bin}}' \
  > build.yaml
cat > release.yaml <<'END'
tasks:
  build: {run: deedbook run build.yaml}
  smoke: {run: test "$DEEDBOOK_ATTEMPT" -gt 1, retries: 1}
  pack: {needs: [build, smoke], run: sleep 0.2}
END
deedbook run release.yaml --yes

deedbook export --out shop.deed
deedbook export --out receipt.json
deedbook report --out full.html --with-content
deedbook report shop.deed --out plain.html
deedbook report shop.deed --out withheld.html --with-content
deedbook report receipt.json --out receipt.html
"""
VIEWS = ["Overview", "Sessions", "Lineage", "Requirements", "Runs", "Entries"]


@pytest.fixture(scope="module")
def report_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("reports")
    environment = {
        **{name: value for name, value in os.environ.items() if name != "DEEDBOOK_LOG"},
        "CHECKOUT": str(CHECKOUT),
        "PATH": f"{Path(DEEDBOOK).parent}{os.pathsep}{os.environ['PATH']}",
        "DEEDBOOK_HOME": str(tmp_path_factory.mktemp("home")),
    }
    result = subprocess.run(
        ["bash", "-ec", SCENARIO_SCRIPT],
        cwd=directory,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return directory


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(
            executable_path=find_program("chromium"), args=["--disable-quic"]
        )


@pytest.fixture
def open_report(browser):
    """Opens a page offline. Any other request, console message or error fails the test."""
    pages, problems = [], []

    def open_page(file, route="", **settings):
        page = browser.new_page(offline=True, **settings)
        pages.append(page)
        page.set_default_timeout(10_000)
        address = Path(file).absolute().as_uri()
        page.on("request", lambda request: request.url == address or problems.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda detail: problems.append(str(detail)))
        page.goto(f"{address}#{route}")
        page.problems = problems
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


def open_view(page, view):
    tab = page.get_by_role("navigation").get_by_role("link", name=view)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def press_tab_until(page, text):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent").startswith(text):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
            return
    pytest.fail(f"Tab never reaches {text}")


def test_the_overview_shows_the_verification_result(open_report, report_directory):
    page = open_report(report_directory / "plain.html")
    seal = run_deedbook_json("report", report_directory / "shop.deed", "--out", "r.html")[
        "verification"
    ]["seal"]
    expect(page.locator("h1")).to_have_text("Tainted")
    expect(page.locator(".key")).to_have_text(seal["signer"])
    for text in ("trusted key", "2 candidates are compromised", "2 tool calls were denied"):
        expect(page.get_by_text(text, exact=True)).to_be_in_viewport()
    expect(page.locator("footer")).to_contain_text("This page is a view")
    expect(page.locator("footer pre")).to_have_text("deedbook verify shop.deed --trust KEY")


@pytest.mark.parametrize(
    ("options", "verdict"), [([], "Not vouched for"), (["--any-signer"], "Tainted")]
)
def test_an_unknown_key_is_never_shown_as_trusted(options, verdict, open_report, report_directory):
    run_deedbook("report", report_directory / "shop.deed", "--out", "r.html", *options)
    page = open_report("r.html")
    expect(page.locator("h1")).to_have_text(verdict)
    expect(page.get_by_role("heading", name="Sealed by")).to_have_text("Sealed by unknown key")


def run_script(script):
    path = f"{Path(DEEDBOOK).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", script], env={**os.environ, "PATH": path}, check=True)


@pytest.mark.parametrize(
    ("output", "heading", "tone", "concern"),
    [
        ("3 passed", "Clean", "good", "Nothing was found."),
        ("1 failed, 2 passed", "Failures recorded", "bad", "1 session ended with failing tests"),
    ],
)
def test_the_banner_is_green_only_if_no_tests_failed(output, heading, tone, concern, open_report):
    call = {"session_id": "s", "tool_use_id": "a", "tool_name": "Bash"}
    call["tool_input"] = {"command": "pytest -q | tail -1"}
    call["tool_response"] = {"stdout": f"{output} in 0.1s"}
    for event in ("PreToolUse", "PostToolUse"):
        Path("event.json").write_text(json.dumps({"hook_event_name": event, **call}))
        run_script("deedbook hook claude < event.json")
    run_deedbook("report", "--out", "r.html")
    page = open_report("r.html")
    expect(page.locator(f".verdict.{tone} h1")).to_have_text(heading)
    expect(page.locator(".concerns li")).to_have_text([concern])

    run_deedbook("export", "--out", "e.deed")
    run_deedbook("report", "e.deed", "--out", "withheld.html")
    expect(open_report("withheld.html").locator(".concerns")).to_contain_text(
        "no known test result"
    )


def test_an_unmet_delivery_agrees_with_the_printed_verify_command(open_report):
    run_script("""
        git init -q
        deedbook request add Work && deedbook requirement add tests Pass && deedbook candidate add
        deedbook check --requirement tests -- true && deedbook deliver --out d.deed
        ! deedbook check --requirement tests -- false
        deedbook export --out later.deed && deedbook report later.deed --out r.html
    """)
    page = open_report("r.html")
    expect(page.locator(".verdict.bad h1")).to_have_text("Not met")
    command = "deedbook verify later.deed --delivery --trust KEY"
    expect(page.locator("footer pre")).to_have_text(command)
    run_deedbook(*command.split()[1:-1], run_deedbook_json("key", "public")["key"], exit_code=3)
    open_view(page, "Requirements")
    expect(page.get_by_text("Other attempt: tests passed")).to_be_visible()


def test_an_invalid_ledger_shows_only_its_fault(open_report, report_directory):
    shutil.copytree(report_directory / ".deedbook", "copy")
    entries = Path("copy/ledger.jsonl")
    entries.write_text(entries.read_text().replace("release-day", "release-dax", 1))
    run_deedbook("report", "copy", "--out", "r.html", "--with-content", exit_code=1)
    page = open_report("r.html", "entries")
    expect(page.locator("h1")).to_have_text("Invalid")
    expect(page.locator(".concerns")).to_contain_text("Entry ")
    expect(page.locator("a, details, .key")).to_have_count(0)


def test_a_compromised_candidate_leads_to_its_retraction(open_report, report_directory):
    page = open_report(report_directory / "plain.html", "lineage")
    page.get_by_role("button", name="tidied").click()
    expect(page.locator(".path li")).to_contain_text(
        [
            "candidate tidied",
            "comes from candidate documented",
            "continues from selection round-1",
            "depends on evaluation",
            "It measured length, not time",
        ]
    )
    expect(page.locator("path.traced")).to_have_count(2)
    page.get_by_role("button", name="guess").click()
    expect(page.locator(".panel h2")).to_have_text("guess sound")
    expect(page.locator(".path, .traced")).to_have_count(0)


def test_the_report_is_operable_by_keyboard(open_report, report_directory):
    page = open_report(report_directory / "full.html")
    press_tab_until(page, "Lineage")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Lineage")).to_be_focused()
    press_tab_until(page, "documented")
    page.keyboard.press("Space")
    expect(page.locator(".path")).to_contain_text("It measured length")
    page.keyboard.press("/")
    page.keyboard.type("push --force")
    expect(page.locator("summary")).to_have_count(1)
    press_tab_until(page, page.locator("summary").text_content())
    page.keyboard.press("Enter")
    expect(page.locator(".body")).to_contain_text("doesn't want to proceed")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Lineage")


def test_sessions_show_failures_denials_approvals_files_and_commands(open_report, report_directory):
    page = open_report(report_directory / "full.html", "sessions")
    page.get_by_role("link", name="7c1e4a52-example").click()
    expect(page.locator(".timeline .badge")).to_have_text(
        ["failed", "succeeded", "succeeded", "succeeded", "denied"]
    )
    expect(page.locator(".targets")).to_contain_text(["shop/price.py", "pytest -q"])
    page.go_back()
    page.get_by_role("link", name="release-day").click()
    expect(page.locator(".timeline summary")).to_contain_text(
        ["deny, by no-rm", "rm -rf builddenied", "hold, by ask", "lead allowed", "v1succeeded"]
    )


def test_search_and_filters_narrow_the_entries(open_report, report_directory):
    page = open_report(report_directory / "full.html")
    page.get_by_role("link", name="2 tool calls were denied").click()
    expect(page.locator("summary")).to_contain_text(["git push --force", "rm -rf build"])
    page.get_by_label("Actor").select_option("governed:claude-code")
    expect(page.locator("summary")).to_have_count(1)
    page.reload()
    expect(page.locator("summary")).to_have_count(1)
    page.get_by_role("searchbox").fill("RM build")
    expect(page.locator("summary")).to_have_count(1)
    page.get_by_role("searchbox").fill(".*(")
    expect(page.get_by_text("No matches")).to_be_visible()


def test_requirements_show_the_status_of_each_candidate(open_report, report_directory):
    page = open_report(report_directory / "plain.html", "requirements")
    expect(page.locator("thead th")).to_contain_text(["Requirement", "formula", "guess", "loop"])
    expect(page.locator("td .badge")).to_have_text(
        ["met", "not met", "met"] + ["not evaluated"] * 3
    )


def test_retracting_an_evaluation_invalidates_its_delivery(open_report):
    subprocess.run(["git", "init", "-q"], check=True)
    run_deedbook("request", "add", "Ship it")
    run_deedbook("requirement", "add", "tests", "The tests pass")
    run_deedbook("candidate", "add", "--name", "only")
    run_deedbook("check", "--all", "--criterion", "tests", "--requirement", "tests", "--", "true")
    run_deedbook("select", "--by", "tests")
    run_deedbook("deliver", "--out", "delivery.deed")
    run_deedbook("report", "delivery.deed", "--out", "before.html")
    expect(open_report("before.html").locator(".concerns")).to_have_text("Nothing was found.")
    expect(open_report("before.html", "requirements").locator(".concerns")).to_contain_text(
        "only holds."
    )
    run_deedbook("retract", "--criterion", "tests", "--reason", "They test nothing")
    run_deedbook("report", "--out", "after.html")
    page = open_report("after.html")
    page.get_by_role("link", name="1 delivery does not hold").click()
    expect(page.locator("td .badge")).to_have_text(["not evaluated"])


def test_an_unusual_event_is_named_by_its_type(open_report):
    run_deedbook("append", "ci", "build", "app")
    with Path(".deedbook/ledger.jsonl").open("a") as entries:
        entries.write('{"torn')
    run_deedbook("append", "ci", "build", "app")
    run_deedbook("report", "--out", "r.html")
    page = open_report("r.html")
    page.get_by_role("link", name="1 recovery event").click()
    expect(page.locator("summary")).to_contain_text(["Event: recovery"])


def test_a_run_shows_its_hops(open_report, report_directory):
    page = open_report(report_directory / "full.html", "runs")
    expect(page.locator(".hop strong")).to_have_text(["build", "↳ app", "smoke", "pack"])
    expect(page.locator(".hop", has_text="smoke")).to_contain_text("attempt 2")
    page.get_by_text("↳ app").click()
    expect(page.locator(".body")).to_contain_text("app.bin")


def test_absent_content_is_explained(open_report, report_directory):
    expect(open_report(report_directory / "plain.html").locator(".notice")).to_contain_text(
        "--with-content"
    )
    page = open_report(report_directory / "withheld.html", "entries?tool=Edit")
    page.locator("summary").click()
    expect(page.locator(".body")).to_contain_text("withheld, erased or lost")


def test_a_receipt_has_no_signer_and_still_has_its_lineage(open_report, report_directory):
    page = open_report(report_directory / "receipt.html")
    expect(page.get_by_text("This evidence has no seal")).to_be_visible()
    expect(page.locator("footer pre")).to_have_text("deedbook verify receipt.json")
    page.get_by_role("link", name="2 candidates are compromised").click()
    expect(page.locator(".path")).to_contain_text("It measured length")


def test_recorded_markup_is_escaped(open_report):
    markup = "</script><!--<script><img src=x onerror=alert(1)>{{script}}"
    lines = (CHECKOUT / "examples/session.jsonl").read_text()
    escaped_markup = json.dumps(markup + "\u202e\x1b\ud800")[1:-1]
    Path("s.jsonl").write_text(
        lines.replace("pytest -q", escaped_markup).replace("A 10%", escaped_markup)
    )
    run_deedbook("import", "s.jsonl")
    run_deedbook("append", markup, markup, markup)
    run_deedbook("request", "add", markup)
    run_deedbook("requirement", "add", "safe", markup)
    run_deedbook("export", "--out", "<b>it's.deed", "--with-content")
    run_deedbook("report", "<b>it's.deed", "--out", "r.html", "--with-content")
    page = open_report("r.html")
    expect(page.locator("footer pre")).to_contain_text("verify '<b>it'\\''s.deed'")
    for view in ("Sessions", "Requirements", "Entries"):
        open_view(page, view)
        expect(page.locator("main")).to_contain_text(markup)
        expect(page.locator("img, b, main script")).to_have_count(0)
    expect(page.locator("main")).to_contain_text(markup + "\\u202e\\u001b\\ud800")


def test_a_script_added_to_the_page_does_not_run(open_report, report_directory):
    text = (report_directory / "plain.html").read_text()
    Path("r.html").write_text(text.replace("</body>", "<script>window.ran = 1</script></body>"))
    page = open_report("r.html")
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in page.problems.pop()


def test_a_long_list_is_paginated(open_report):
    first = json.loads((CHECKOUT / "examples/session.jsonl").read_text().splitlines()[0])
    Path("s.jsonl").write_text(
        "".join(json.dumps({**first, "uuid": str(n)}) + "\n" for n in range(250))
    )
    run_deedbook("import", "s.jsonl")
    run_deedbook("report", "--out", "r.html")
    page = open_report("r.html", "entries?kind=request")
    expect(page.locator("summary")).to_have_count(100)
    page.get_by_role("button", name="Last").click()
    expect(page.locator(".pager span")).to_have_text("201 to 250 of 250")
    expect(page.locator("summary")).to_have_count(50)


def test_every_view_fits_a_phone(open_report, report_directory):
    page = open_report(report_directory / "full.html", viewport={"width": 360, "height": 740})
    for view in VIEWS:
        open_view(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view


MINIMUM_CONTRAST_SCRIPT = """() => {
  const computeLuminance = (color) => {
    const [r, g, b] = color.match(/[\\d.]+/g).map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const findBackground = (element) => {
    const color = getComputedStyle(element).backgroundColor;
    return color.startsWith("rgba") ? findBackground(element.parentElement) : color;
  };
  const withText = [...document.querySelectorAll("body *")].filter((e) => e.innerText);
  return Math.min(...withText.map((e) => {
    const ratio = computeLuminance(getComputedStyle(e).color) / computeLuminance(findBackground(e));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def get_background_color(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


@pytest.mark.parametrize(
    ("scheme", "background"), [("light", "rgb(247, 245, 240)"), ("dark", "rgb(20, 22, 26)")]
)
def test_text_is_legible_in_light_and_dark(scheme, background, open_report, report_directory):
    page = open_report(report_directory / "full.html", color_scheme=scheme)
    assert get_background_color(page) == background
    for view in VIEWS:
        open_view(page, view)
        assert page.evaluate(MINIMUM_CONTRAST_SCRIPT) >= 4.5, view


def test_print_contains_the_whole_report_on_a_white_background(open_report, report_directory):
    page = open_report(report_directory / "full.html", color_scheme="dark")
    page.emulate_media(media="print")
    page.evaluate("addEventListener('beforeprint', () => { printed = document.body.textContent })")
    assert page.pdf().startswith(b"%PDF")
    printed = page.evaluate("printed")
    for text in ("Tainted", "rm -rf build", "It measured length", "The sum is 55", "attempt 2"):
        assert text in printed
    assert get_background_color(page) == "rgb(255, 255, 255)"
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.locator("h1")).to_have_count(1)
