package dev.deedbook.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.deedbook.check.JUnitReport;
import dev.deedbook.entry.TimeArgumentParser;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.run.InvalidPlanException;
import dev.deedbook.run.PlanParser;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.shell.ShellScript;
import java.io.IOException;
import java.nio.file.FileSystemException;

class TextFuzzTest extends FuzzFixture {
  @FuzzTest
  void plan(byte[] input) throws IOException {
    runAllowing(
        FileSystemException.class,
        () ->
            runAllowing(
                InvalidPlanException.class,
                () -> PlanParser.read(writeFile("plan.yaml", input), REDACTOR)));
  }

  @FuzzTest
  void junitReport(byte[] input) throws IOException {
    runAllowing(IOException.class, () -> JUnitReport.read(writeFile("report.xml", input)));
  }

  @FuzzTest
  void time(byte[] input) throws IOException {
    String text = decodeUtf8(input);
    tryParse(() ->
        assertThat(Timestamps.isRepresentable(TimeArgumentParser.parseTime("--since", text, false)))
            .isTrue());
    tryParse(() ->
        assertThat(Timestamps.isRepresentable(TimeArgumentParser.parseTime("--until", text, true)))
            .isTrue());
    tryParse(
        () -> assertThat(TimeArgumentParser.parseDuration("--wait", text).isNegative()).isFalse());
    tryParse(() -> assertThat(Timestamps.format(Timestamps.parse(text))).isEqualTo(text));
  }

  @FuzzTest
  void shellCommand(byte[] input) {
    String script = decodeUtf8(input);
    for (ShellDialect dialect : ShellDialect.values()) {
      ShellScript parsed = ShellScript.parse(script, dialect);
      assertThat(parsed.toJson().asList()).hasSameSizeAs(parsed.commands());
      assertThat(parsed.isInteractive() || parsed.isComplete()).isTrue();
    }
  }
}
