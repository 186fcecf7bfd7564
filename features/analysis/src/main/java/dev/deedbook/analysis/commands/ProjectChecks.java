package dev.deedbook.analysis.commands;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.shell.ShellDialect;
import dev.deedbook.shell.ShellScript;
import dev.deedbook.shell.Word;
import dev.deedbook.toolcall.PortablePaths;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The check commands that a project declares in {@value #FILE_NAME}, such as {@code {"tests":
 * ["./dev t"], "lint": ["./dev style"]}}. A declared command matches any command that starts with
 * its words.
 */
public final class ProjectChecks {
  /** The name of the file at a project's root. */
  public static final String FILE_NAME = "deedbook-checks.json";

  public static final ProjectChecks NONE = new ProjectChecks(Map.of());

  /**
   * A declared command that was found.
   *
   * @param arguments the words that follow it
   */
  record Match(String name, Set<CheckKind> kinds, List<String> arguments) {}

  private final Map<List<String>, Set<CheckKind>> kindsByCommand;

  private ProjectChecks(Map<List<String>, Set<CheckKind>> kindsByCommand) {
    this.kindsByCommand = kindsByCommand;
  }

  /**
   * Parses the content of {@value #FILE_NAME}.
   *
   * @throws JsonException if {@code content} is not JSON of the expected structure
   */
  public static ProjectChecks parse(byte[] content) {
    Json json = new JsonReader(content).withTolerantDialect().readDocument();
    if (!(json instanceof JsonObject object)) {
      throw new JsonException("expected an object with the members tests, build or lint");
    }
    var kindsByCommand = new LinkedHashMap<List<String>, Set<CheckKind>>();
    for (int index = 0; index < object.size(); index++) {
      String member = object.getName(index);
      Set<CheckKind> kinds =
          switch (member) {
            case "tests" -> Set.of(CheckKind.TESTS);
            case "build" -> Set.of(CheckKind.BUILD);
            case "lint" -> Set.of(CheckKind.LINT, CheckKind.FORMAT, CheckKind.TYPES);
            default ->
                throw new JsonException(
                    "unknown member "
                        + JsonException.quoteExcerpt(member)
                        + "; expected tests, build or lint");
          };
      if (!(object.get(member) instanceof Json.Array commands)) {
        throw new JsonException(member + ": expected an array of commands");
      }
      for (Json command : commands.asList()) {
        kindsByCommand
            .computeIfAbsent(parseCommand(member, command), _ -> EnumSet.noneOf(CheckKind.class))
            .addAll(kinds);
      }
    }
    return new ProjectChecks(kindsByCommand);
  }

  private static List<String> parseCommand(String member, Json command) {
    ShellScript script =
        ShellScript.parse(requireNonNullElse(command.asTextOrNull(), ""), ShellDialect.BASH);
    if (!script.isComplete()
        || script.commands().size() != 1
        || script.commands().getFirst().getWords().isEmpty()) {
      throw new JsonException(
          member + ": expected a string with one simple command, found " + command);
    }
    return script.commands().getFirst().getWords().stream().map(Word::text).toList();
  }

  /** Returns the longest declared command that {@code words} start with, or null. */
  @Nullable Match findMatch(List<String> words) {
    Match longest = null;
    for (Map.Entry<List<String>, Set<CheckKind>> declared : kindsByCommand.entrySet()) {
      int size = declared.getKey().size();
      if (size <= words.size()
          && (longest == null || words.size() - size < longest.arguments().size())
          && isSameProgram(declared.getKey().getFirst(), words.getFirst())
          && declared.getKey().subList(1, size).equals(words.subList(1, size))) {
        longest =
            new Match(
                String.join(" ", declared.getKey()),
                declared.getValue(),
                words.subList(size, words.size()));
      }
    }
    return longest;
  }

  private static boolean isSameProgram(String declared, String actual) {
    return ("/" + PortablePaths.resolve(null, actual))
        .endsWith("/" + PortablePaths.resolve(null, declared));
  }

  /** Returns the first command that is declared for {@code type}, or null. */
  public @Nullable String findCommand(ClaimType type) {
    return kindsByCommand.entrySet().stream()
        .filter(
            declared -> declared.getValue().stream().anyMatch(kind -> kind.getClaimType() == type))
        .map(declared -> String.join(" ", declared.getKey()))
        .findFirst()
        .orElse(null);
  }
}
