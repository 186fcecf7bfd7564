package dev.deedbook.api.input;

import dev.deedbook.crypto.Digest;
import dev.deedbook.evidence.TrailRecord;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes an input of each common format, on which a launcher trains its class cache. */
public final class TrainingInputWriter {

  private static final String SESSION =
      """
      {"type":"user","sessionId":"s","uuid":"1","timestamp":"2027-01-01T00:00:00Z","message":{"content":"token=x"}}
      {"type":"assistant","sessionId":"s","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"pytest"}}]}}
      {"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"1 passed"}]}}
      """;

  private static final String CALL =
      "\"session_id\":\"h\",\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\",\"n\":[1,true]}";

  private static final Map<String, String> FILES =
      Map.of(
          "prompt.json",
          "{\"hook_event_name\":\"UserPromptSubmit\",\"session_id\":\"h\",\"prompt\":\"Go\"}",
          "call.json",
          "{\"hook_event_name\":\"PreToolUse\",\"tool_use_id\":\"t\"," + CALL + "}",
          "result.json",
          "{\"hook_event_name\":\"PostToolUse\",\"tool_use_id\":\"t\",\"tool_response\":{},"
              + CALL
              + "}",
          "stop.json",
          "{\"hook_event_name\":\"Stop\",\"session_id\":\"h\",\"last_assistant_message\":\"All tests pass.\"}",
          "plain-call.json",
          "{\"hook_event_name\":\"BeforeTool\",\"timestamp\":\"2027-01-01T00:00:00Z\","
              + CALL
              + "}",
          "messages.jsonl",
          "{\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"get_record\",\"arguments\":{\"seq\":0}}}",
          "policy/all.cedar",
          "permit (principal, action, resource == Tool::\"Bash\") when { context.input.command like \"l*\" };");

  private TrainingInputWriter() {}

  public static void writeFiles(Path directory) throws IOException {
    Files.writeString(directory.resolve("session.jsonl"), SESSION + createToolCallLines());
    Files.createDirectories(directory.resolve("policy"));
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      Files.writeString(directory.resolve(file.getKey()), file.getValue());
    }
    Files.write(directory.resolve("trail.jsonl"), createEvidenceLedger());
    writeJournal(directory.resolve(".sdd"));
    String call =
        "{\"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"t\",\"arguments\":{}}}";
    Files.write(
        directory.resolve("calls.jsonl"),
        IntStream.range(0, 600).mapToObj(call::formatted).toList());
  }

  /** Enough calls for the cache to record which methods are hot, so that they compile early. */
  private static String createToolCallLines() {
    var lines = new StringBuilder();
    String call =
        SESSION
            .substring(SESSION.indexOf('\n') + 1)
            .replace("1 passed", "a line of output, née \\\"quoted\\\"\\n".repeat(20));
    for (int i = 0; i < 4000; i++) {
      lines.append(call.replace("\"t\"", "\"t" + i + "\"").replace("\"s\"", "\"long\""));
    }
    return lines + SESSION.replace("\"s\"", "\"short\"");
  }

  private static byte[] createEvidenceLedger() {
    var lines = new JsonWriter();
    String previous = Digest.ZERO.hex();
    Json details = Json.parse("{\"by\":\"née\",\"load\":[1.5,2]}");
    for (int seq = 0; seq < 20_000; seq++) {
      TrailRecord record =
          new TrailRecord(
                  seq,
                  "2027-01-01T00:00:00+00:00",
                  "ci",
                  "deploy",
                  "staging",
                  details,
                  previous,
                  "")
              .withComputedHash();
      PythonJson.write(record.toJson(), lines).writeAscii('\n');
      previous = record.recordHash();
    }
    return lines.toBytes();
  }

  /** Writes a journal in Bernstein's layout, with a seal that names its head. */
  private static void writeJournal(Path sdd) throws IOException {
    var lines = new StringBuilder();
    String head = "";
    String payload =
        "\"tool\": \"fs.read\", \"args\": {\"path\": \"n\\u00e9e.txt\", \"lines\": [1, 2.5]}, \"ok\": true";
    String payloadHash =
        PythonJson.hash(Json.parse("{\"event\":\"tool_call\"," + payload + "}")).hex();
    for (int index = 0; index < 20_000; index++) {
      String previous = head;
      head =
          PythonJson.hash(
                  Json.newObject()
                      .put("event_type", "tool_call")
                      .put("index", index)
                      .put("payload_hash", payloadHash)
                      .put("prev_hash", previous)
                      .build())
              .hex();
      lines
          .append("{\"ts\": 1760000001.286345, \"elapsed_s\": 0.81, \"index\": " + index)
          .append(", \"event\": \"tool_call\", \"prev_hash\": \"" + previous)
          .append("\", \"payload_hash\": \"" + payloadHash)
          .append("\", \"event_hash\": \"" + head + "\", " + payload + "}\n");
    }
    Files.writeString(
        Files.createDirectories(sdd.resolve("runs/r")).resolve("journal.jsonl"), lines);
    JsonObject seal =
        Json.newObject()
            .put("prev_hash", "")
            .put("artifact_path", ".sdd/runs/r/journal.jsonl")
            .put("content_hash", "")
            .put("step_id", "replay-journal-head:" + head)
            .build();
    Files.writeString(
        Files.createDirectories(sdd.resolve("lineage/r")).resolve("spine.jsonl"),
        seal.toBuilder()
            .put("v", 1)
            .put("hmac", "")
            .put("entry_hash", "sha256:" + Digest.sha256(seal))
            .build()
            .toString());
    Files.writeString(sdd.resolveSibling("audit.key"), "training");
  }
}
