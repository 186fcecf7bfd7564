package dev.deedbook.report;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.metadata.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One entry of a ledger, or one record of a receipt, as the page lists it. */
final class ReportItem {
  /** The categories of action that the page displays specially. */
  enum Category implements JsonEnum.SnakeCase {
    EDIT,
    COMMAND,
    POLICY,
    SCHEDULER
  }

  final String kind;
  String id = "";
  long epochSecond;
  String actor = "";
  String session = "";
  String subAgent = "";

  /** Groups the item with others if it has no session. */
  String thread = "";

  String name = "";

  /** The tool, the criterion, the requirement's key or the event's type. */
  String title = "";

  /** The text on the item's row in a list. */
  String text = "";

  /** The text that is shown when the row is expanded. */
  String detail = "";

  List<String> files = List.of();
  List<String> statusFlags = List.of();
  @Nullable Category category;
  @Nullable Outcome outcome;
  boolean lacksContent;

  /** The number of the item that this one ends, evaluates or retracts, or -1. */
  int targetNumber = -1;

  ReportItem(String kind) {
    this.kind = kind;
  }

  /** Encodes {@code items} in columns, with a string table that stores each distinct text once. */
  static JsonObject encodeColumns(List<ReportItem> items) {
    var stringTable = new LinkedHashMap<String, Json>();
    var textColumns = new LinkedHashMap<String, Function<ReportItem, String>>();
    textColumns.put("kind", item -> item.kind);
    textColumns.put("id", item -> item.id);
    textColumns.put("actor", item -> item.actor);
    textColumns.put("session", item -> item.session);
    textColumns.put("thread", item -> item.thread);
    textColumns.put("subAgent", item -> item.subAgent);
    textColumns.put("name", item -> item.name);
    textColumns.put("title", item -> item.title);
    textColumns.put("text", item -> item.text);
    textColumns.put("detail", item -> item.detail);
    textColumns.put("files", item -> String.join("\0", item.files));
    textColumns.put("marks", item -> String.join(" ", item.statusFlags));
    textColumns.put("use", item -> item.category == null ? "" : item.category.getJsonName());
    textColumns.put("outcome", item -> item.outcome == null ? "" : item.outcome.getJsonName());
    stringTable.put("", Json.of(0));
    return Json.newObject()
        .put(
            "texts",
            Json.objectOf(
                textColumns,
                column ->
                    Json.arrayOf(
                        items,
                        item ->
                            stringTable.computeIfAbsent(
                                column.apply(item), text -> Json.of(stringTable.size())))))
        .put("words", Json.arrayOf(stringTable.keySet(), Json::of))
        .put("at", Json.arrayOf(items, item -> Json.of(item.epochSecond)))
        .put("about", Json.arrayOf(items, item -> Json.of(item.targetNumber)))
        .put("lacksContent", Json.arrayOf(items, item -> Json.of(item.lacksContent ? 1 : 0)))
        .build();
  }
}
