package dev.deedbook.shell;

import java.util.Set;

/**
 * A redirection of a command's input or output.
 *
 * @param operator such as {@code >}, {@code 2>&} or {@code <<}
 * @param target the file, descriptor, or delimiter of a here-document
 */
public record Redirection(String operator, Word target) {
  private static final Set<String> STANDARD_INPUT_FILES =
      Set.of("/dev/stdin", "/dev/tty", "/dev/fd/0", "/proc/self/fd/0");

  /** Whether it creates or changes a file, or writes to a device. */
  public boolean isOutputToFile() {
    return operator.contains(">") && !(operator.endsWith("&") && target.text().matches("[0-9-]+"));
  }

  /** Whether it replaces standard input by something other than standard input itself. */
  boolean replacesInput() {
    return operator.matches("0?<(<[<-]?)?")
        && !target.isDynamic()
        && !isStandardInput(target.text());
  }

  /** Whether it takes standard output away from the caller. */
  boolean replacesOutput() {
    return operator.matches("(1|&)?>[>|]?");
  }

  static boolean isStandardInput(String path) {
    return STANDARD_INPUT_FILES.contains(path);
  }
}
