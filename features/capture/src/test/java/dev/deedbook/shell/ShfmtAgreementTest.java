package dev.deedbook.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptReader;
import dev.deedbook.agents.Agents;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.redact.Redactor;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Compares the parser with shfmt's. {@code -Ddeedbook.transcripts=DIRECTORY} replaces the sample
 * transcripts by those in that directory.
 */
class ShfmtAgreementTest {
  @Test
  void findsTheSameCommandsInRealTranscripts() throws IOException, InterruptedException {
    String shfmt = TestResources.findExecutable("shfmt");
    String directory = System.getProperty("deedbook.transcripts");
    Set<String> scripts =
        readScripts(
            directory == null
                ? TestResources.getSharedPath("samples/transcripts")
                : Path.of(directory));
    var disagreements = new ArrayList<String>();
    int comparedCount = 0;
    for (String script : scripts) {
      Process process =
          new ProcessBuilder(shfmt, "--to-json")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try (OutputStream in = process.getOutputStream()) {
        in.write(script.getBytes(UTF_8));
      }
      byte[] tree = process.getInputStream().readAllBytes();
      if (process.waitFor() == 0) {
        comparedCount++;
        var expected = new ArrayList<String>();
        collectCommands(new JsonReader(tree).withTolerantDialect().readDocument(), expected);
        ShellScript parsed = ShellScript.parseSyntax(script, ShellDialect.BASH);
        List<String> actual =
            parsed.commands().stream()
                .map(command ->
                    command.getWords().stream()
                        .map(word -> word.isDynamic() ? "?" : word.text())
                        .toList())
                // shfmt has node types of its own for these builtins.
                .filter(words ->
                    !words.isEmpty()
                        && !words.getFirst().matches("export|local|declare|readonly|typeset|let"))
                .map(List::toString)
                .sorted()
                .toList();
        if (!parsed.isComplete() || !actual.equals(expected.stream().sorted().toList())) {
          disagreements.add(script + "\n  expected " + expected + "\n  actual " + actual);
        }
      }
    }
    System.out.println(
        comparedCount
            + " of "
            + scripts.size()
            + " scripts compared, "
            + disagreements.size()
            + " disagreements");
    assertThat(comparedCount).isGreaterThan(50);
    assertThat(disagreements).isEmpty();
  }

  private static Set<String> readScripts(Path directory) throws IOException {
    var scripts = new LinkedHashSet<String>();
    Consumer<AgentEvent> collector =
        event -> {
          if (event instanceof AgentEvent.Call call) {
            Optional.ofNullable(
                    Agents.mapToolCall(
                            call.origin().program(), call.tool(), call.content().parseJson())
                        .command())
                .ifPresent(scripts::add);
          }
        };
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".jsonl")).toList()) {
        try (InputStream in = Files.newInputStream(file)) {
          new TranscriptReader(
                  Agents.ALL,
                  new TranscriptContext(
                      new ContentFactory(new Redactor(List.of())), null, collector))
              .read(in, _ -> {});
        }
      }
    }
    return scripts;
  }

  private static void collectCommands(Json node, List<String> commands) {
    if (node.get("Type").equals(Json.of("CallExpr")) && !node.get("Args").isNull()) {
      commands.add(
          node.get("Args")
              .asList(word -> requireNonNullElse(readLiteral(word, false), "?"))
              .toString());
    }
    if (node instanceof JsonObject object) {
      IntStream.range(0, object.size())
          .forEach(index -> collectCommands(object.getValue(index), commands));
    } else if (node instanceof Json.Array) {
      node.asList().forEach(item -> collectCommands(item, commands));
    }
  }

  /** The text of a word without quotes, or null if it holds an expansion. */
  private static String readLiteral(Json word, boolean isQuoted) {
    var text = new StringBuilder();
    for (Json part : word.get("Parts").isNull() ? List.<Json>of() : word.get("Parts").asList()) {
      String value = requireNonNullElse(part.get("Value").asTextOrNull(), "");
      String literal =
          switch (part.get("Type").asText()) {
            case "Lit" -> value.replaceAll(isQuoted ? "\\\\([$`\"\\\\])" : "\\\\(.)", "$1");
            case "SglQuoted" ->
                part.get("Dollar").equals(Json.TRUE) && value.contains("\\") ? null : value;
            case "DblQuoted" -> readLiteral(part, true);
            default -> null;
          };
      if (literal == null) {
        return null;
      }
      text.append(literal);
    }
    return text.toString();
  }
}
