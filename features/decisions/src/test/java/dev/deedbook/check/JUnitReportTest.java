package dev.deedbook.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JUnitReportTest {
  private static final String REPORT = "<testsuite>\r\n<testcase name=\"née\"/>\r\n</testsuite>";

  @TempDir Path directory;

  private JUnitReport readReport(byte[] bytes) throws IOException {
    return JUnitReport.read(Files.write(directory.resolve("r.xml"), bytes));
  }

  private JUnitReport readReport(String text) throws IOException {
    return readReport(text.getBytes(UTF_8));
  }

  @Test
  void eachCaseCountsOnce() throws IOException {
    assertThat(
            readReport(
                """
                <testsuite tests="99">
                  <testcase><failure/><error/></testcase>
                  <testcase><skipped/><error/></testcase>
                  <testcase status="notrun"/>
                  <testcase status="notrun"><skipped/></testcase>
                  <testcase><flakyFailure/></testcase>
                </testsuite>
                """))
        .isEqualTo(new JUnitReport(1, 2, 2));
  }

  @Test
  void onlyNodesSkipTypesCancelAFailure() throws IOException {
    String report =
        """
        <testsuite>
          <testcase><skipped type="todo"/><failure/></testcase>
          <testcase><failure/></testcase>
          <testcase><failure/><skipped type="skipped"/></testcase>
          <testcase><skipped type="pytest.skip"/><failure/></testcase>
          <testcase><skipped type="todo"/><error/></testcase>
        </testsuite>
        """;
    assertThat(readReport(report)).isEqualTo(new JUnitReport(0, 3, 2));
  }

  @Test
  void countsNoFailureWhereNodeExitsWithZero() throws IOException {
    Files.writeString(
        directory.resolve("a.test.mjs"),
        """
        import { describe, test } from 'node:test';
        const fail = () => { throw new Error('expected'); };
        test('passes', () => {});
        test('fails as expected', { expectFailure: true }, fail);
        test('todo', { todo: true }, fail);
        test('skips and throws', (context) => { context.skip(); fail(); });
        describe('todo suite', { todo: true }, () => { test('inner', fail); });
        """);
    List<String> command =
        List.of(TestResources.findExecutable("node"), "--test", "--test-reporter=junit");
    assertThat(
            readReport(
                ProcessResult.runCommand(directory, Map.of(), command).assertExitCode(0).stdout()))
        .isEqualTo(new JUnitReport(2, 0, 3));
  }

  @Test
  void anErrorOfTheSuiteItselfIsAFailure() throws IOException {
    assertThat(readReport("<testsuite><error/><testcase/></testsuite>"))
        .isEqualTo(new JUnitReport(1, 1, 0));
  }

  @Test
  void aByteOrderMarkDeterminesTheEncoding() throws IOException {
    assertThat(readReport("\ufeff" + REPORT).passed()).isEqualTo(1);
    assertThat(readReport(REPORT.getBytes(UTF_16)).passed()).isEqualTo(1);
  }

  @Test
  void aLongLogFullOfEscapesIsRead() throws IOException {
    assertThat(
            readReport(
                    "<testcase><system-out>" + "&lt;".repeat(300_000) + "</system-out></testcase>")
                .passed())
        .isEqualTo(1);
  }

  @Test
  void invalidXmlIsRejectedWithItsCause() {
    Map.of(
            "version https://git-lfs.github.com/spec/v1\nsize 9\n", "the file is a Git LFS pointer",
            "<a>\n<<<<<<< HEAD\n=======\n>>>>>>> main\n</a>", "line 2 starts a merge conflict",
            "<a>\n<testcase/>\n", "line 3",
            "<?xml version=\"1.0\" encoding=\"nope\"?><a/>", "encoding",
            "<!DOCTYPE a [<!ENTITY e \"x\">]><a>&e;</a>", "DOCTYPE")
        .forEach((text, cause) ->
            assertThatThrownBy(() -> readReport(text))
                .hasMessageContainingAll("r.xml is not XML", cause));
  }

  @Test
  void theParserWritesNothingToStandardError() {
    PrintStream originalStderr = System.err;
    var capturedStderr = new ByteArrayOutputStream();
    System.setErr(new PrintStream(capturedStderr, true, UTF_8));
    try {
      assertThatThrownBy(() -> readReport(REPORT.getBytes(ISO_8859_1)))
          .hasMessageContaining("not UTF-8");
    } finally {
      System.setErr(originalStderr);
    }
    assertThat(capturedStderr.toString(UTF_8)).isEmpty();
  }
}
