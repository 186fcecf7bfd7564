package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.json.Json;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestResources;
import dev.deedbook.testing.TimeStampServer;
import dev.deedbook.testing.WitnessServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the commands of the guides, and asserts that the output contains each documented line. */
class GuidesIT extends CliFixture {
  private static final Pattern CODE_BLOCK_PATTERN = Pattern.compile("(?s)```console\n(.*?)```");

  /** A code block with a file name after its language is written to that file. */
  private static final Pattern FILE = Pattern.compile("(?s)```\\w+ (\\S+)\n(.*?)```");

  private static List<Path> listPages() throws IOException {
    return Stream.concat(
            Stream.of(TestResources.getRepositoryRoot().resolve("README.md")),
            DurableFiles.listDirectory(TestResources.getRepositoryRoot().resolve("docs")).stream())
        .filter(page -> page.toString().endsWith(".md"))
        .toList();
  }

  static List<String> guides() throws IOException {
    var guides = new ArrayList<String>();
    for (Path page : listPages()) {
      if (CODE_BLOCK_PATTERN.matcher(Files.readString(page)).find()) {
        guides.add(TestResources.getRepositoryRoot().relativize(page).toString());
      }
    }
    return guides;
  }

  @Test
  void everyLinkResolvesToAFile() throws IOException {
    for (Path page : listPages()) {
      Pattern.compile("]\\((?!https?:)([^)#]+)")
          .matcher(Files.readString(page))
          .results()
          .forEach(link ->
              assertThat(page.resolveSibling(link.group(1))).as("a link in %s", page).exists());
    }
  }

  @ParameterizedTest
  @MethodSource("guides")
  void runsAsWritten(String guide) throws IOException {
    String text = Files.readString(TestResources.getRepositoryRoot().resolve(guide));
    List<String> lines =
        CODE_BLOCK_PATTERN
            .matcher(text)
            .results()
            .flatMap(block -> block.group(1).lines())
            .toList();
    for (MatchResult file : FILE.matcher(text).results().toList()) {
      writeFile(file.group(1), file.group(2));
    }
    Map<String, String> environment = createEnvironment("home");
    environment.put(
        "PATH", TestResources.getRepositoryRoot() + File.pathSeparator + environment.get("PATH"));
    createPrerequisites(guide, environment);
    Iterator<String> outputs =
        List.of(
                ProcessResult.runCommand(
                        getWorkingDirectory(),
                        environment,
                        List.of("sh", "-c", createScript(lines)))
                    .assertExitCode(0)
                    .stdout()
                    .split("@@@\n", -1))
            .iterator();
    String output = outputs.next();
    for (String line : lines) {
      if (line.startsWith("$ ")) {
        output = outputs.next();
      } else {
        assertThat(output)
            .containsPattern("(?m)^" + Pattern.quote(line).replace("…", "\\E.*\\Q") + "$");
      }
    }
  }

  /** A command that shows its own failure is expected to fail. */
  private static String createScript(List<String> lines) {
    var script = new StringBuilder("exec 2>&1\n");
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.startsWith("$ ")) {
        boolean unchecked =
            line.contains("$?")
                || line.endsWith("&")
                || (i + 1 < lines.size() && lines.get(i + 1).startsWith("Invalid"));
        script
            .append("echo @@@\n")
            .append(line.substring(2))
            .append(unchecked ? "\n" : " || exit\n");
      }
    }
    return script.toString();
  }

  private void createPrerequisites(String guide, Map<String, String> environment)
      throws IOException {
    switch (guide) {
      case "README.md" -> {
        Files.createSymbolicLink(
            getWorkingDirectory().resolve("deedbook"),
            TestResources.getRepositoryRoot().resolve("deedbook"));
        runCli("import", getExampleTranscript()).assertExitCode(0);
        writeFile(".claude/projects/own/session.jsonl", Files.readString(getExampleTranscript()));
        writeFile(".codex/sessions/rollout.jsonl", "{\"role\":\"user\",\"content\":\"Hello\"}");
        environment.put("HOME", getWorkingDirectory().toString());
      }
      case "docs/audit.md" -> {
        environment.put(
            "TSA", closeAfterTest(new TimeStampServer(getWorkingDirectory(), "tsa")).getUrl());
        environment.put(
            "WITNESS", closeAfterTest(new WitnessServer(getWorkingDirectory())).getUrl());
        Files.copy(getExampleTranscript(), getWorkingDirectory().resolve("session.jsonl"));
      }
      case "docs/bellbook.md" -> {
        runBellbook("rules", "init", "--author", "agent:provider", "--out", "rules.json")
            .assertExitCode(0);
        runBellbook(
                "candidate",
                "add",
                "--log",
                "old-log",
                "--rules",
                "rules.json",
                "--author",
                "agent",
                "--git-tree",
                "4b825dc642cb6eb9a060e54bf8d69288fbee4904")
            .assertExitCode(0);
      }
      case "docs/bernstein.md" -> {
        Files.createSymbolicLink(
            getWorkingDirectory().resolve(".sdd"),
            TestResources.getSharedPath("vectors/trace/journals/plan-retry"));
        writeFile(
            "audit.key",
            Json.parse(TestResources.readSharedBytes("vectors/trace/keys.json"))
                .get("test")
                .get("audit_key_ascii")
                .asText());
      }
      case "docs/live.md" -> TestResources.findExecutable("mcp-server-filesystem");
      case "docs/policy.md" -> writeFile("passphrase.txt", "correct horse battery staple");
      case "docs/review.md", "docs/velvt.md" ->
          Files.copy(getExampleTranscript(), getWorkingDirectory().resolve("session.jsonl"));
      default -> {}
    }
  }
}
