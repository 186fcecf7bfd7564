package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs the launcher itself, as users do. */
class LauncherIT extends CliFixture {
  private ProcessResult runShell(String locale, String script) throws IOException {
    Map<String, String> environment = createEnvironment("home");
    environment.put("LC_ALL", locale);
    environment.put("DEEDBOOK", TestResources.getRepositoryRoot().resolve("deedbook").toString());
    return ProcessResult.runCommand(
        getWorkingDirectory(),
        environment,
        List.of(
            "sh",
            "-e",
            Files.writeString(temporaryDirectory.resolve("script.sh"), script).toString()));
  }

  @Test
  void textAndIdsAreTheSameInAnyLocale() throws IOException {
    var outputs = new HashSet<String>();
    for (String locale : List.of("C.UTF-8", "C", "POSIX", "en_US.ISO-8859-1")) {
      outputs.add(
          runShell(
                  locale,
                  "\"$DEEDBOOK\" append é 日本 😀 --log \"é-$LC_ALL\"; \"$DEEDBOOK\" log --kind"
                      + " action --json --log \"é-$LC_ALL\" | sed 's/.*\"actor\"//'")
              .assertExitCode(0)
              .stdout());
    }
    assertThat(outputs)
        .singleElement()
        .asString()
        .contains(":\"é\",\"tool\":\"日本\",\"target\":\"😀\"");
  }

  @Test
  void anArgumentThatIsNotUtf8IsRefusedRatherThanChanged() throws IOException {
    assertThat(
            runShell("C", "\"$DEEDBOOK\" append \"$(printf 'caf\\351')\" a b")
                .assertExitCode(64)
                .stderr())
        .contains("not valid UTF-8");
  }

  @Test
  void oversizedInputIsRejectedUnderASmallHeap() throws IOException {
    runCli("append", "a", "b", "c").assertExitCode(0);
    String oversizedInput = "head -c 300000000 /dev/zero | tr '\\0' x";
    ProcessResult run =
        runShell(
            "C",
            "export DEEDBOOK_JAVA_OPTS=-Xmx256m; "
                + oversizedInput
                + " > huge; cp -r .deedbook copy; set +e\n"
                + "{ printf '{\"records\":[{\"kind\":\"'; cat huge; } > r.json; \"$DEEDBOOK\" validate r.json\n"
                + "\"$DEEDBOOK\" import huge; cp huge copy/ledger.jsonl; \"$DEEDBOOK\" verify copy; \"$DEEDBOOK\" rules amend huge");
    assertThat(run.stdout() + run.stderr())
        .contains(
            "a record is longer than",
            "the line is longer than 32 MiB",
            "the line is longer than 24 MiB",
            "larger than 16 MiB")
        .doesNotContain("memory");
  }

  @Test
  void receiptIsReadFromAPipe() throws IOException {
    assertThat(
            runShell(
                    "C",
                    "\"$DEEDBOOK\" append a b c; \"$DEEDBOOK\" export | \"$DEEDBOOK\" validate -")
                .assertExitCode(0)
                .stdout())
        .contains("CLEAN");
  }
}
