package dev.deedbook.cli.read;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.query.StatementSearchResult;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.crypto.Digest;
import dev.deedbook.evidence.TrailRecord;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Prints query results. Scripts parse them, so the layouts are Bellbook's and
 * mcp-evidence-ledger's.
 */
final class QueryPrinter {

  private QueryPrinter() {}

  static void printStatements(StatementSearchResult result, Console console) {
    for (TrailRecord record : result.records()) {
      String hash = record.recordHash();
      String hashPrefix = hash.substring(0, Math.min(hash.length(), Digest.SHORT_HEX_LENGTH));
      String statement = String.join(" ", record.actor(), record.action(), record.target());
      console.printLine("  seq " + record.seq() + ": " + statement + " [" + hashPrefix + "...]");
    }
    console.printLine(result.records().size() + " record(s)");
  }

  static void printReport(JsonObject report, Console console) {
    for (int i = 0; i < report.size(); i++) {
      String name = report.getName(i);
      Json value = report.getValue(i);
      if (value instanceof Json.Array) {
        String unit = name.equals("rests_on") ? " selections" : "";
        console.printLine(name + " (" + value.asList().size() + unit + "):");
        value.asList().forEach(item -> printItem(item, console));
      } else {
        console.printLine(name + ": " + formatNode(value));
      }
    }
  }

  private static void printItem(Json item, Console console) {
    if (!item.get("selection").isNull()) {
      console.printLine("  selection: " + formatNode(item.get("selection")));
      listItems(item, "chosen")
          .forEach(chosen -> console.printLine("    chosen: " + formatNode(chosen)));
      for (Json evidence : listItems(item, "evidence")) {
        String grade =
            evidence.get("criterion").asText() + " -> " + evidence.get("outcome").asText();
        console.printLine("    " + grade + "  " + formatNode(evidence.get("node")));
      }
    } else if (!item.get("via").isNull()) {
      console.printLine(
          "  via "
              + TextFormatter.padRight(item.get("via").asText(), 21)
              + formatNode(item.get("node")));
    } else if (!item.get("reason").isNull()) {
      console.printLine(
          "  "
              + TextFormatter.padRight(item.get("reason").asText(), 27)
              + formatNode(item.get("node")));
    } else {
      console.printLine("  " + formatNode(item));
    }
  }

  private static List<Json> listItems(Json object, String member) {
    return object.get(member).isNull() ? List.of() : object.get(member).asList();
  }

  private static String formatNode(Json node) {
    if (node.asTextOrNull() != null) {
      return node.asText();
    }
    var text =
        new StringJoiner(", ", node.get("id").asText() + " [", "]")
            .add(node.get("kind").asText() + " " + node.get("standing").asText());
    Stream.of("tainted", "retracted").filter(mark -> node.get(mark).asBoolean()).forEach(text::add);
    if (!node.get("artifacts").isNull()) {
      List<String> artifacts = node.get("artifacts").asList(QueryPrinter::formatArtifact);
      text.add("artifacts " + String.join(" ", artifacts));
    }
    if (!node.get("requirements").isNull()) {
      text.add("requirements " + String.join(" ", node.get("requirements").asList(Json::asText)));
    }
    return text.toString();
  }

  private static String formatArtifact(Json artifact) {
    return artifact.get("scheme").asText() + ":" + artifact.get("digest").asText();
  }
}
