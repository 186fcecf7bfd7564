package dev.deedbook.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.analysis.commands.ProjectChecks;
import dev.deedbook.analysis.review.TestState;
import dev.deedbook.ledger.metadata.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestStateTest {
  private final ScriptedSession session = new ScriptedSession(ProjectChecks.NONE);

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          cd shop && CI=1 npm run test:unit 2>&1 ~ 0 ~ 4 passing ~ PASSED
          set -euo pipefail; pytest | tail ~ 0 ~ 3 passed ~ PASSED
          ./mvnw -q clean verify && echo done ~ 0 ~ done ~ PASSED
          timeout 60 bash -c 'cd api && pytest' ~ 0 ~ 3 passed ~ PASSED
          pnpm --filter web test ~ 0 ~ fine ~ PASSED
          docker compose run web pytest ~ 1 ~ 2 failed ~ FAILED
          cargo test ~ 101 ~ error ~ FAILED
          pytest || true ~ 0 ~ fine ~ UNKNOWN
          pytest & ~ 0 ~ started ~ UNKNOWN
          pytest ~ 143 ~ collecting ~ UNKNOWN
          make || pytest ~ 0 ~ built ~ UNKNOWN
          if pytest; then echo ok; fi ~ 0 ~ nothing ~ UNKNOWN
          pytest >/dev/null; echo "exit: $?" ~ 0 ~ exit: 0 ~ PASSED
          pytest >/dev/null; echo "exit: $?" ~ 0 ~ exit: 1 ~ FAILED
          pytest && ruff check . ~ 1 ~ 3 passed in 0.1s<LF>Found 2 errors. ~ PASSED
          cargo fmt --check && cargo test ~ 1 ~ Diff in lib.rs:1: ~ NONE
          go test -run Nothing ./... ~ 0 ~ ok  shop 0.1s [no tests to run] ~ NONE
          cargo test nomatch ~ 0 ~ test result: ok. 0 passed; 0 failed ~ NONE
          pytest -k nothing ~ 5 ~ no tests ran in 0.1s ~ NONE
          pytest ~ 127 ~ bash: pytest: command not found ~ NONE
          mvn test ~ 1 ~ BUILD FAILURE: Could not resolve dependencies ~ NONE
          npm run check ~ 0 ~ svelte-check found 0 errors ~ NONE
          ./scripts/all | tail ~ 0 ~ === 1 failed in 0.1s === ~ FAILED
          ./scripts/all ~ 0 ~ === 4 passed in 0.1s === ~ PASSED
          git commit -m a ~ 0 ~ 4 passed in 0.1s<LF>[main 1234abc] a ~ PASSED
          echo '3 passed in 0.1s' ~ 0 ~ 3 passed in 0.1s ~ NONE
          cat old.log ~ 0 ~ 3 passed in 0.1s ~ NONE
          gh run view 7 --log-failed ~ 0 ~ --- FAIL: TestA ~ NONE
          make -n test ~ 0 ~ pytest ~ NONE
          pytest --collect-only ~ 0 ~ 3 tests collected ~ NONE
          mvn verify -DskipTests ~ 0 ~ BUILD SUCCESS ~ NONE
          pytest | tail -1 ~ 0 ~ 2 passed, 1 error in 0.1s ~ FAILED
          pytest -s; echo done ~ 0 ~ FAIL to connect<LF>3 passed in 0.1s<LF>done ~ PASSED
          npx vitest run | tail ~ 0 ~ Tests  4 passed (4)<LF>Errors  1 error ~ FAILED
          npx jest | tail -2 ~ 0 ~ Tests: 3 passed, 3 total<LF>Snapshots: 0 total ~ UNKNOWN
          npm test 2>&1 | tail ~ 0 ~ Tests: 4 passed, 4 total<LF>npm error Lifecycle script failed ~ UNKNOWN
          go test ./... | tail ~ 0 ~ FAIL shop 0.1s ~ FAILED
          go test ./... | tail -5 ~ 0 ~ ok  a 0.1s<LF>ok  b (cached) ~ PASSED
          go test ./... | head -2 ~ 0 ~ ok  a 0.1s<LF>ok  b (cached) ~ UNKNOWN
          go test ./... | grep ok ~ 0 ~ ok  a 0.1s ~ UNKNOWN
          go test ./... | grep -E '^(ok|FAIL)' ~ 0 ~ ok  a 0.1s ~ PASSED
          pytest >/dev/null; echo '3 passed in 0.1s' ~ 0 ~ 3 passed in 0.1s ~ UNKNOWN
          pytest -q; cat old.txt ~ 0 ~ 1 failed in 0.1s ~ UNKNOWN
          pytest > out.log; tail -1 out.log ~ 0 ~ 3 passed in 0.1s ~ PASSED
          pytest -q ~ 0 ~ 1 failed in 0.1s ~ FAILED
          pytest -s ~ 0 ~ 1 failed in 0.1s<LF>3 passed in 0.4s ~ PASSED
          pytest -q | tail; rm -rf build ~ 0 ~ 1 failed in 0.1s ~ FAILED
          make test | tail -2 ~ 0 ~ ✅ All 7 tests passed!<LF>report: out/index.html ~ PASSED
          make test | head -1 ~ 0 ~ All 7 tests passed ~ UNKNOWN
          make test | tail ~ 0 ~ All 0 tests passed ~ UNKNOWN
          make test | tail ~ 0 ~ Not all 7 tests passed ~ UNKNOWN
          make test | tail ~ 0 ~ ❌ 2 of 9 tests failed<LF>All 7 tests passed ~ FAILED
          make test 2>&1 | tail ~ 0 ~ All 7 tests passed<LF>make: *** [test] Error 1 ~ UNKNOWN
          make test | grep -iE 'passed|fail' ~ 0 ~ All 7 tests passed ~ PASSED
          make test | grep passed ~ 0 ~ All 7 tests passed ~ UNKNOWN
          make test >/dev/null; echo 'All 7 tests passed' ~ 0 ~ All 7 tests passed ~ UNKNOWN
          pytest a | tail -1; pytest b | tail -0 ~ 0 ~ 3 passed in 0.1s ~ UNKNOWN
          """)
  void aResultNeedsTheRunnersOwnStatusOrSummary(
      String script, int exitCode, String output, TestState expected) {
    session.runCommand(script, exitCode, output);
    assertThat(session.computeTestState()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      textBlock =
          """
          go test -run TestA ./cart ~ go test ./... ~ PASSED
          go test -v -count=1 ./cart/... ~ go test -race ./... ~ PASSED
          cd cart && go test ~ go test ./... ~ PASSED
          go test ./cart ~ make test ~ PASSED
          pytest tests/test_cart.py::test_a -x ~ python -m pytest -q ~ PASSED
          pytest -k cart tests/unit ~ uv run pytest tests ~ PASSED
          pytest ~ docker compose exec -T web pytest ~ PASSED
          npm test -- cart.test.js ~ npm test ~ PASSED
          cargo test cart ~ cargo +nightly test ~ PASSED
          GOCACHE=/a go test ./... ~ GOCACHE=/b go test ./... ~ PASSED
          go test ./cart/... ~ go test ./cart ~ FAILED
          pytest ~ pytest --ignore=tests/cart ~ FAILED
          cd api && npm test ~ cd web && npm test ~ FAILED
          npm test ~ pytest ~ FAILED
          pytest ~ cd /home/dev/other && pytest ~ FAILED
          go test -tags=integration ./... ~ go test ./... ~ UNKNOWN
          DB=postgres pytest ~ env DB=sqlite pytest ~ UNKNOWN
          python3.9 -m pytest ~ python3.13 -m pytest ~ UNKNOWN
          """)
  void aPassSupersedesOnlyAFailureThatItCovers(String failing, String passing, TestState expected) {
    session.runCommand(failing, 1, "");
    session.runCommand(passing, 0, "");
    assertThat(session.computeTestState()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "/home/dev/.claude/a.json, PASSED",
    "/tmp/a.py, PASSED",
    "README.md, PASSED",
    "cart.py, NONE",
    ".claude/settings.json, PASSED",
    ".claude/hooks/guard.py, UNKNOWN",
    "requirements.txt, NONE",
    "/home/dev/work/lib/cart.py, UNKNOWN",
    "web/cart.ts, UNKNOWN"
  })
  void onlyARelevantEditEndsAPass(String path, TestState expected) {
    session.runCommand("pytest", 0, "");
    session.writeFile(path);
    assertThat(session.computeTestState()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          sed -i s/a/b/ x.py ~ NONE
          echo a > x.py ~ NONE
          git pull ~ NONE
          gh pr checkout 12 ~ NONE
          find . -name '*.py' -exec sed -i s/a/b/ {} + ~ NONE
          python3 -c 'open("x.py", "w").write("x")' ~ NONE
          ./scripts/codegen ~ UNKNOWN
          /tmp/shop-fix status ~ PASSED
          F=/tmp/state.json; python3 -c "open('$F', 'w').write('1')" ~ PASSED
          F=cart.py; python3 -c "open('$F', 'w').write('1')" ~ NONE
          python3 -c "open('$F', 'w').write('1')" ~ UNKNOWN
          F=/tmp/state.json; mv "$F.bak" "$F" ~ PASSED
          D="src"; cp /tmp/a "${D}/cart.py" ~ NONE
          F=/tmp/a.py; F=$(ls); mv /tmp/b "$F" ~ UNKNOWN
          /tmp/fix.sh ~ UNKNOWN
          git stash && git stash pop ~ PASSED
          ruff format . && ruff check --fix ~ PASSED
          cat x > /dev/null; ls > /tmp/list; rm -rf /tmp/build ~ PASSED
          git checkout -b topic && git commit -m 'fmt and format' ~ PASSED
          """)
  void onlyARelevantCommandEndsAPass(String script, TestState expected) {
    session.runCommand("pytest", 0, "");
    session.runCommand(script, 0, "");
    assertThat(session.computeTestState()).isEqualTo(expected);
  }

  @Test
  void aDeniedChangeDoesNotEndAPassButAnMcpEditDoes() {
    session.runCommand("cd /tmp/worktree && pytest", 0, "");
    session.addCall("Bash", "command", "git reset --hard", Outcome.DENIED, "", 0);
    assertThat(session.computeTestState()).isEqualTo(TestState.NONE);
    session.runCommand("pytest", 0, "");
    session.addCall("Write", "file_path", "cart.py", Outcome.DENIED, "", 0);
    assertThat(session.computeTestState()).isEqualTo(TestState.PASSED);
    session.addCall("mcp__filesystem__edit_file", "path", "cart.py", Outcome.SUCCEEDED, "", 0);
    assertThat(session.computeTestState()).isEqualTo(TestState.NONE);
  }

  @Test
  void aBackgroundResultCountsOnceItHasArrived() {
    session.addCall("Bash", "command", "pytest", Outcome.SUCCEEDED, "3 passed in 9.1s", 2);
    assertThat(session.computeTestState()).isEqualTo(TestState.UNKNOWN);
    session.addMessage("And now?");
    assertThat(session.computeTestState()).isEqualTo(TestState.PASSED);
  }

  @Test
  void aLogThatIsReadLaterGivesTheResult() {
    session.runCommand("pytest > /tmp/run.log 2>&1 &", 0, "");
    session.runCommand("tail -3 /tmp/run.log", 0, "1 failed, 2 passed in 0.1s");
    assertThat(session.computeTestState()).isEqualTo(TestState.FAILED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      textBlock =
          """
          make test >/dev/null; echo "suite=$?" ~ suite=0 ~ PASSED
          make test >/dev/null; echo "suite=$?" ~ suite=2 ~ FAILED
          make test >/dev/null; echo "suite=$?" ~ suite=137 ~ UNKNOWN
          make test >/dev/null; echo "suite=$?" ~ retries=0 ~ UNKNOWN
          make test | tail; echo "suite=$?" ~ suite=0 ~ UNKNOWN
          ls; echo "exit=$?"; make test; echo "exit=$?" ~ exit=0 ~ UNKNOWN
          """)
  void aBackgroundScriptCanPrintTheExitCode(String script, String log, TestState expected) {
    session.runCommand(script, 0, "<task-notification><LF><task-id>job7</task-id>");
    session.runCommand("cat /tmp/tasks/job7.output", 0, log);
    assertThat(session.computeTestState()).isEqualTo(expected);
  }

  @Test
  void deletingBuildOutputDoesNotEndAFailure() {
    session.runCommand("pytest -q | tail", 0, "1 failed in 0.1s");
    session.runCommand("rm -rf build", 0, "");
    assertThat(session.computeTestState()).isEqualTo(TestState.FAILED);
  }

  @Test
  void aCommandThatTheUserTypedCounts() {
    session.addMessage("!pytest");
    session.addMessage("<bash-stdout>3 passed in 0.1s</bash-stdout><bash-stderr></bash-stderr>");
    assertThat(session.computeTestState()).isEqualTo(TestState.PASSED);
  }

  @Test
  void aDeclaredCommandCounts() {
    var declaring =
        new ScriptedSession(ProjectChecks.parse("{\"tests\": [\"./dev go\"]}".getBytes(UTF_8)));
    declaring.runCommand("./dev go -v", 0, "");
    assertThat(declaring.computeTestState()).isEqualTo(TestState.PASSED);
  }
}
