package dev.deedbook.cli.shell;

import java.util.ArrayList;
import java.util.List;

/**
 * A command's grammar and help.
 *
 * @param description a one-line summary, a blank line, the usage, and any further paragraphs
 */
public record CommandSpec(String description, String example, List<Option> options) {
  /** A command with {@code options}. Every command also takes {@link Option#JSON}. */
  public CommandSpec(String description, String example, Option... options) {
    this(description, example, List.of(options));
  }

  /** Appends options that several commands share. */
  public CommandSpec withOptions(List<Option> sharedOptions) {
    var all = new ArrayList<>(options);
    all.addAll(sharedOptions);
    return new CommandSpec(description, example, all);
  }

  public List<Option> listAllOptions() {
    return withOptions(List.of(Option.JSON)).options;
  }

  public String getSummary() {
    return description.substring(0, description.indexOf('\n'));
  }

  /** The first line of the usage. */
  String getUsage() {
    return description.lines().filter(line -> line.startsWith("Usage: ")).findFirst().orElseThrow();
  }

  public String formatHelp() {
    var help = new StringBuilder(description.stripTrailing()).append("\n\n");
    listAllOptions().forEach(option -> help.append(option.formatHelp()).append('\n'));
    return help.append("\nExample:\n").append(example.indent(2).stripTrailing()).toString();
  }
}
