package dev.deedbook.agents;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.agent.TranscriptContext;
import dev.deedbook.agent.TranscriptReader;
import dev.deedbook.agent.TranscriptSummary;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.redact.Redactor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Reads transcripts that are written with ' in place of ", and describes their events. */
abstract class TranscriptFixture {
  final List<AgentEvent> events = new ArrayList<>();

  TranscriptSummary readTranscript(Path file, String... lines) throws IOException {
    byte[] text =
        (String.join("\n", lines).replace('\'', '"').replace('’', '\'') + "\n").getBytes(UTF_8);
    var context =
        new TranscriptContext(new ContentFactory(new Redactor(List.of())), file, events::add);
    return new TranscriptReader(Agents.ALL, context).read(new ByteArrayInputStream(text), _ -> {});
  }

  /** Each call's tool and final outcome, and each prompt's author. */
  String describeEvents(String... lines) throws IOException {
    readTranscript(null, lines);
    var descriptions = new LinkedHashMap<AgentEvent.Identity, String>();
    for (AgentEvent event : events) {
      switch (event) {
        case AgentEvent.Prompt prompt ->
            descriptions.put(prompt.identity(), prompt.author().getJsonName());
        case AgentEvent.Call call -> descriptions.put(call.identity(), call.tool() + " open");
        case AgentEvent.Return result ->
            descriptions.compute(
                result.call(),
                (_, call) ->
                    String.valueOf(call).replace("open", result.failed() ? "failed" : "succeeded"));
        case AgentEvent.Denial denial ->
            descriptions.compute(
                denial.call(),
                (_, call) ->
                    String.valueOf(call).replace("open", denial.byUser() ? "refused" : "denied"));
        default -> {}
      }
    }
    return descriptions.isEmpty() ? "nothing" : String.join(", ", descriptions.values());
  }
}
