package dev.deedbook.analysis.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectChecksTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " ~ ",
      textBlock =
          """
          [] ~ expected an object
          {"test": []} ~ unknown member
          {"tests": "a"} ~ tests: expected an array
          {"lint": ["a && b"]} ~ lint: expected a string with one simple command
          """)
  void rejectsAnInvalidFile(String content, String expectedMessage) {
    assertThatThrownBy(() -> ProjectChecks.parse(content.getBytes(UTF_8)))
        .hasMessageContaining(expectedMessage);
  }
}
