package dev.deedbook.analysis.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.analysis.review.TestCounts;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandOutputTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      quoteCharacter = '§',
      textBlock =
          """
          === <ESC>[31m1 failed<ESC>[0m, 5 passed, 2 skipped, 3 warnings in 0.12s === ~ 5 ~ 1 ~ 2
          Ran 8 tests in 0.001s<LF><LF>FAILED (failures=1, skipped=2) ~ 5 ~ 1 ~ 2
          web:test: Tests:       1 failed, 2 skipped, 5 passed, 8 total ~ 5 ~ 1 ~ 2
          packages/web test:       Tests  1 failed | 5 passed | 2 skipped (8) ~ 5 ~ 1 ~ 2
          5 passing (9ms)<LF>  2 pending<LF>  1 failing ~ 5 ~ 1 ~ 2
          ℹ pass 5<LF>ℹ fail 1<LF>ℹ cancelled 0<LF>ℹ skipped 2 ~ 5 ~ 1 ~ 2
          [test] DONE 8 tests, 2 skipped, 1 failure in 1.2s ~ 5 ~ 1 ~ 2
          test result: FAILED. 5 passed; 1 failed; 2 ignored; 0 measured; 0 filtered out ~ 5 ~ 1 ~ 2
          [ERROR] Tests run: 8, Failures: 1, Errors: 0, Skipped: 2 ~ 5 ~ 1 ~ 2
          8 tests completed, 1 failed, 2 skipped ~ 5 ~ 1 ~ 2
          Failed!  - Failed:     1, Passed:     5, Skipped:     2, Total:     8 ~ 5 ~ 1 ~ 2
          8 examples, 1 failure, 2 pending ~ 5 ~ 1 ~ 2
          8 runs, 9 assertions, 0 failures, 1 errors, 2 skips ~ 5 ~ 1 ~ 2
          Tests: 8, Assertions: 9, Failures: 1, Skipped: 2. ~ 5 ~ 1 ~ 2
          OK (5 tests, 9 assertions) ~ 5 ~ 0 ~ 0
          83% tests passed, 1 tests failed out of 6 ~ 5 ~ 1 ~ 0
          [  PASSED  ] 5 tests.<LF>[  FAILED  ] 1 test, listed below: ~ 5 ~ 1 ~ 0
          All tests passed (9 assertions in 5 test cases) ~ 5 ~ 0 ~ 0
          """)
  void readsTheCountsOfASummary(String output, long passed, long failed, long skipped) {
    assertThat(
            CommandOutput.parse(output.replace("<LF>", "\n").replace("<ESC>", "\u001b"))
                .getTestReport()
                .counts())
        .isEqualTo(new TestCounts(passed, failed, skipped));
  }
}
