package dev.deedbook.analysis.checks;

import dev.deedbook.analysis.commands.CheckKind;
import dev.deedbook.analysis.output.CommandOutput;
import dev.deedbook.analysis.output.OutputPattern;
import dev.deedbook.analysis.review.CheckVerdict;
import java.util.EnumMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the results of checks from a log that was read after they ran. */
public final class LogReader {
  static final Set<String> PROGRAMS =
      Set.of("cat", "tail", "head", "grep", "egrep", "rg", "sed", "awk", "Get-Content");

  private static final int STATUS_LINE_COUNT_MAX = 20;

  private LogReader() {}

  /** Whether a command's output may have been written to {@code path}. */
  public static boolean isLog(String path) {
    return Stream.of(".log", ".out", ".output", ".txt").anyMatch(path::endsWith)
        || (path.startsWith("/tmp/") && path.indexOf('.') < 0);
  }

  /**
   * Reads what a tool returned for {@code source}, a path or the id of a background task.
   *
   * @param isComplete whether {@code output} includes the end of the log
   */
  public static CallEffect read(String source, String output, boolean isComplete) {
    return read(
        source,
        CommandOutput.parse(output),
        isComplete ? OutputVisibility.END : OutputVisibility.PARTIAL);
  }

  static CallEffect read(String source, CommandOutput output, OutputVisibility visibility) {
    var judge = new OutputJudge(output, visibility, 1, true);
    var verdicts = new EnumMap<CheckKind, CheckVerdict>(CheckKind.class);
    for (CheckKind kind : CheckKind.values()) {
      if (judge.showsRun(kind)) {
        verdicts.put(kind, judge.judge(kind, ""));
      }
    }
    List<String> statusLines =
        output.findAll(OutputPattern.ECHOED_STATUS).reversed().stream()
            .limit(STATUS_LINE_COUNT_MAX)
            .toList();
    return new CallEffect.LogRead(source, verdicts, output.getTestReport().counts(), statusLines);
  }
}
