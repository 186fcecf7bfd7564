package dev.deedbook.cli.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Shows the start of a list that may be long, and says how much is left out. */
public final class ListFormatter {
  private static final int ITEM_COUNT_MAX = 20;

  private ListFormatter() {}

  public static <T> List<T> truncate(List<T> items) {
    return items.subList(0, Math.min(items.size(), ITEM_COUNT_MAX));
  }

  /** A line for each item at the start, and one for the rest. */
  public static <T> List<String> formatLines(
      String indent, List<T> items, Function<T, String> formatter) {
    var lines = new ArrayList<String>();
    truncate(items).forEach(item -> lines.add(indent + formatter.apply(item)));
    if (items.size() > ITEM_COUNT_MAX) {
      lines.add(
          indent + "… and " + (items.size() - ITEM_COUNT_MAX) + " more; --json lists them all");
    }
    return lines;
  }
}
