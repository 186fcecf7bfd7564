package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** UTF-16 files, Git LFS pointers and merge conflicts are rejected with the cause. */
class FileEncodingsTest extends CliFixture {
  private static final String TEXT = "{\"some\": \"text that is long enough\"}\r\n";
  private static final String LFS_POINTER =
      "version https://git-lfs.github.com/spec/v1\noid sha256:" + "a".repeat(64) + "\nsize 9\n";
  private static final String MERGE_CONFLICT =
      "first\r\n<<<<<<< HEAD\r\na\r\n=======\r\n>>>>>>> main\r\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "work/f: init --rules f",
        "work/f: key public --secret f",
        "work/f: trust add f",
        "work/f: approver add lead --policy . --passphrase-file f",
        "work/f: mcp --concerns f",
        "work/f: hook install claude --settings f",
        "work/f: run f --yes",
        "work/policy/a.cedar: policy check policy",
        "home/redact: append ci deploy staging"
      })
  void smallInputInAnUnreadableFormIsRejected(String use) throws IOException {
    streamedInputInAnUnreadableFormIsRejected(use);
    assertRefused(use, MERGE_CONFLICT.getBytes(UTF_8), "line 2 starts a merge conflict");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "work/f: import f",
        "work/f: verify f",
        "work/f: validate f",
        "work/sessions/a.jsonl: import sessions"
      })
  void streamedInputInAnUnreadableFormIsRejected(String use) throws IOException {
    assertRefused(use, ("\ufeff" + TEXT).getBytes(UTF_16LE), "the file is UTF-16");
    assertRefused(use, ("\ufeff" + TEXT).getBytes(UTF_16BE), "the file is UTF-16");
    assertRefused(use, TEXT.getBytes(UTF_16LE), "the file is UTF-16");
    assertRefused(use, LFS_POINTER.getBytes(UTF_8), "the file is a Git LFS pointer");
  }

  @Test
  void oneUnreadableTranscriptFailsTheImport() throws IOException {
    writeFile("sessions/a.jsonl", LFS_POINTER);
    writeFile("sessions/b.jsonl", Files.readString(getExampleTranscript()));
    assertThat(runCli("import", "sessions").assertExitCode(66).stderr())
        .contains("a.jsonl: the file is a Git LFS");
    assertThat(getEntriesFile()).content().contains("\"via\":\"import\"");
  }

  @Test
  void rawKeyMayStartWithAnyBytes() throws IOException {
    var seed = new byte[32];
    seed[0] = (byte) 0xff;
    seed[1] = (byte) 0xfe;
    Files.write(getWorkingDirectory().resolve("raw"), seed);
    writeFile("hex", "\ufeffFFFE" + "0".repeat(60) + "\r\n");
    assertThat(runCli("key", "public", "--secret", "raw").assertExitCode(0))
        .isEqualTo(runCli("key", "public", "--secret", "hex"));
  }

  private void assertRefused(String use, byte[] saved, String cause) throws IOException {
    String[] fileAndCommand = use.split(": ", 2);
    Path file = temporaryDirectory.resolve(fileAndCommand[0]);
    Files.createDirectories(file.getParent());
    Files.write(file, saved);
    ProcessResult run = runCli(Stream.of(fileAndCommand[1].split(" ", -1)).toArray());
    assertThat(run.stdout() + run.stderr()).contains(file.getFileName() + ": ", cause);
    assertThat(run.exitCode()).isIn(65, 66);
    assertThat(file).hasBinaryContent(saved);
  }
}
