package dev.deedbook.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.deedbook.api.ValueParsers;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Writes a shell's completion script from the commands' declared options, so that pressing Tab
 * starts no JVM.
 */
final class CompletionCommand implements Command {
  private enum Shell implements JsonEnum.SnakeCase {
    BASH,
    ZSH,
    FISH
  }

  @Override
  public String getName() {
    return "completion";
  }

  @Override
  public CommandSpec getSpec() {
    return new CommandSpec(
        """
        Print a script that completes commands and options in a shell

        Usage: deedbook completion bash|zsh|fish [options]

        Load it when the shell starts. Where no command, option or value fits, file names are offered.
        """,
        "deedbook completion fish > ~/.config/fish/completions/deedbook.fish");
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    Shell shell =
        ValueParsers.parseChoice(
            "the shell", invocation.args().getOperands(1, 1).getFirst(), Shell.values());
    // A template takes two lists of cases on the preceding words: the options, and the next words.
    String template;
    try (InputStream in =
        CompletionCommand.class.getResourceAsStream(
            "completion." + shell.getJsonName() + ".template")) {
      template = new String(requireNonNull(in).readAllBytes(), UTF_8).stripTrailing();
    }
    String script =
        template.formatted(formatCases(shell, listOptions()), formatCases(shell, listNextWords()));
    return invocation.printResult(
        () -> Json.newObject().put("shell", shell).put("script", script).build(),
        () -> invocation.console().printText(script));
  }

  /**
   * The options by pattern of the preceding words. Longer names come first, since "hook" also
   * starts "hook install".
   */
  private static Map<String, Set<String>> listOptions() {
    var options = new LinkedHashMap<String, Set<String>>();
    for (Command command :
        CommandRegistry.listAll().stream()
            .sorted(comparing(Command::getName).reversed())
            .toList()) {
      var names = new TreeSet<>(Set.of("--help"));
      command.getSpec().listAllOptions().forEach(option -> names.add("--" + option.name()));
      options.put(command.getName() + " *", names);
    }
    options.put(" *", new TreeSet<>(Set.of("--help", "--version")));
    return options;
  }

  /** The words of command names and the choices of options, by pattern of the preceding words. */
  private static Map<String, Set<String>> listNextWords() {
    var next = new LinkedHashMap<String, Set<String>>();
    for (Command command : CommandRegistry.listAll()) {
      String prefix = "";
      for (String word : command.getName().split(" ", -1)) {
        next.computeIfAbsent(prefix + " ", _ -> new TreeSet<>()).add(word);
        prefix = (prefix + " " + word).strip();
      }
      for (Option option : command.getSpec().options()) {
        if (!option.choices().isEmpty()) {
          next.put(
              command.getName() + " *--" + option.name() + " ", new TreeSet<>(option.choices()));
        }
      }
    }
    return next;
  }

  private static String formatCases(Shell shell, Map<String, Set<String>> wordsByPattern) {
    var cases = new StringBuilder();
    wordsByPattern.forEach((pattern, words) ->
        cases.append(
            shell == Shell.FISH
                ? "      case '"
                    + pattern
                    + "'\n        string split ' ' -- '"
                    + String.join(" ", words)
                    + "'\n"
                : "      '"
                    + pattern.replace("*", "'*'")
                    + "') offered='"
                    + String.join(" ", words)
                    + "' ;;\n"));
    return cases.toString();
  }
}
