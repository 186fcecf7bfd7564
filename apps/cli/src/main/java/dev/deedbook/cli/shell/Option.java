package dev.deedbook.cli.shell;

import dev.deedbook.api.ValueParsers;
import dev.deedbook.json.JsonEnum;
import java.util.ArrayList;
import java.util.List;

/**
 * The declaration of a command-line option, from which its parsing, help and completion follow.
 *
 * @param name without the dashes
 * @param valueName what the help calls its value; empty for a flag
 * @param choices the values that completion offers
 */
public record Option(
    String name,
    Type type,
    Arity arity,
    String valueName,
    List<String> choices,
    String description) {
  public static final Option LOG =
      path(
          "log",
          "DIR",
          "The ledger, or its URL (default: DEEDBOOK_LOG, else the nearest .deedbook)");
  public static final Option REDACT =
      text("redact", "REGEX", "Also redact what this matches, or its first group").repeatable();
  public static final Option FORCE =
      flag("force", "Replace the file even if it is not an earlier output of this kind");
  public static final Option JSON = flag("json", "Print JSON");

  private static final int DESCRIPTION_COLUMN = 26;

  /** The type of an option's value. */
  public enum Type {
    FLAG,
    TEXT,
    PATH,
    INTEGER,
    DURATION,
    URL,
    CHOICE
  }

  /** How many values an option takes. */
  public enum Arity {
    NONE,
    ONE,
    /** One each time, and the option may be repeated. */
    REPEATED,
    /** All up to the next option, and the option may be repeated. */
    LIST
  }

  public static Option flag(String name, String description) {
    return new Option(name, Type.FLAG, Arity.NONE, "", List.of(), description);
  }

  public static Option text(String name, String valueName, String description) {
    return new Option(name, Type.TEXT, Arity.ONE, valueName, List.of(), description);
  }

  public static Option path(String name, String valueName, String description) {
    return new Option(name, Type.PATH, Arity.ONE, valueName, List.of(), description);
  }

  public static Option integer(String name, String valueName, String description) {
    return new Option(name, Type.INTEGER, Arity.ONE, valueName, List.of(), description);
  }

  public static Option duration(String name, String description) {
    return new Option(name, Type.DURATION, Arity.ONE, "TIME", List.of(), description);
  }

  public static Option url(String name, String description) {
    return new Option(name, Type.URL, Arity.ONE, "URL", List.of(), description);
  }

  public static Option choice(
      String name, String valueName, JsonEnum[] constants, String description) {
    var choices = new ArrayList<String>();
    for (JsonEnum constant : constants) {
      choices.add(ValueParsers.formatChoice(constant));
    }
    return new Option(name, Type.CHOICE, Arity.ONE, valueName, choices, description);
  }

  public Option repeatable() {
    return new Option(name, type, Arity.REPEATED, valueName, choices, description);
  }

  public Option variadic() {
    return new Option(name, type, Arity.LIST, valueName, choices, description);
  }

  /** Refuses a value of the wrong type before the command starts. */
  void checkValue(String value) {
    switch (type) {
      case INTEGER -> ValueParsers.parseInteger("--" + name, value);
      case DURATION -> ValueParsers.parseDuration("--" + name, value);
      case URL -> ValueParsers.parseHttpUrl("--" + name, value);
      case FLAG, TEXT, PATH, CHOICE -> {}
    }
  }

  String formatHelp() {
    String usage =
        "  --"
            + name
            + switch (arity) {
              case NONE -> "";
              case ONE -> " " + valueName;
              case REPEATED -> " " + valueName + "+";
              case LIST -> " " + valueName + "...";
            };
    return usage
        + " ".repeat(Math.max(2, DESCRIPTION_COLUMN - usage.length()))
        + description.replace("\n", "\n" + " ".repeat(DESCRIPTION_COLUMN));
  }
}
