package dev.deedbook.cli.evidence;

import dev.deedbook.cli.shell.Console;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints an entry's members, one per line. */
public final class EntryPrinter {

  private EntryPrinter() {}

  /** Prints an entry from its JSON alone, without a ledger. */
  static void printProven(Json entry, @Nullable Json content, Console console) {
    Json record = entry.get("record");
    console.printField(
        "Entry",
        "@"
            + entry.get("n")
            + ", recorded "
            + entry.get("at").asText()
            + (record.isNull()
                ? ""
                : ": "
                    + record.get("kind").asText()
                    + " "
                    + record.get("id").asText()
                    + " by "
                    + record.get("author").get("id").asText()));
    printValue(
        record.isNull() ? "event" : "data",
        record.isNull() ? entry.get("event") : record.get("data"),
        console);
    if (content != null) {
      printValue("content", content, console);
    }
  }

  /** Prints a member on each line, with hashes in hex and long text indented below its name. */
  public static void printValue(String path, Json value, Console console) {
    String text = value.asTextOrNull();
    if (value instanceof JsonObject object && object.size() > 0) {
      for (int i = 0; i < object.size(); i++) {
        printValue(path + "." + object.getName(i), object.getValue(i), console);
      }
    } else if (text != null && text.contains("\n")) {
      console.printLine(path + ":");
      text.lines().forEach(line -> console.printLine("  | " + line.replace("\t", "    ")));
    } else {
      console.printLine(path + ": " + (text != null ? text : convertHashesToHex(value)));
    }
  }

  private static Json convertHashesToHex(Json value) {
    if (!(value instanceof Json.Array)) {
      return value;
    }
    List<Json> items = value.asList();
    boolean isHash =
        items.size() == Digest.BYTES
            && items.stream()
                .allMatch(item ->
                    item instanceof Json.Integral && item.asLong() >= 0 && item.asLong() <= 255);
    return isHash
        ? Json.of(Digest.fromJson(value).hex())
        : Json.arrayOf(items, EntryPrinter::convertHashesToHex);
  }
}
