package dev.deedbook.cli.decisions;

import dev.deedbook.api.decisions.RecordSummary;
import dev.deedbook.api.decisions.RepairAdvice;
import dev.deedbook.cli.shell.ListFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Says how to restore each unsound selection, with the command that does it. */
public final class RepairAdviceFormatter {
  private RepairAdviceFormatter() {}

  public static List<String> format(List<RepairAdvice> repairs) {
    var lines = new ArrayList<String>();
    List<RepairAdvice> shown = ListFormatter.truncate(repairs);
    for (RepairAdvice repair : shown) {
      String evidence =
          repair.evidence().stream()
              .map(RecordSummary::description)
              .collect(Collectors.joining(", "));
      lines.add("");
      lines.add(
          "Selection "
              + repair.selection().description()
              + " is unsound"
              + (repair.obstacle() == null
                  ? ". If you would choose the same on what survives ("
                      + evidence
                      + "), reaffirm it:"
                  : ", and "
                      + repair.obstacle()
                      + ". Check its candidates anew, and then choose again:"));
      lines.add("  " + repair.command());
    }
    if (shown.size() < repairs.size()) {
      lines.add("… and " + (repairs.size() - shown.size()) + " more selections.");
    }
    return lines;
  }
}
