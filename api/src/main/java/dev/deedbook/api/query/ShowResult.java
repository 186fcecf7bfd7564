package dev.deedbook.api.query;

import dev.deedbook.analysis.EntryView;
import dev.deedbook.analysis.SessionSummary;
import dev.deedbook.api.OperationResult;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.toolcall.ToolInvocation;
import org.jspecify.annotations.Nullable;

/** A session or an entry. */
public sealed interface ShowResult extends OperationResult {

  /** The summary of a session or a run. */
  record OfSession(SessionSummary summary) implements ShowResult {
    @Override
    public Json toJson() {
      return summary.toJson();
    }
  }

  /**
   * An entry with its content.
   *
   * @param outcomeEntryNumber for an action, the entry of its result or refusal, if there is one
   * @param erased whether the content was erased. Content that is absent otherwise is lost.
   */
  record OfEntry(EntryView view, @Nullable Long outcomeEntryNumber, boolean erased)
      implements ShowResult {

    /** The author that a correction names, or null if the record's own author is correct. */
    public @Nullable String findCorrectedAuthor() {
      RecordBody recorded = view.entry().getRecordBody();
      if (recorded == null || view.correctedBy().isEmpty()) {
        return null;
      }
      KernelRecord record = recorded.record();
      String actor = view.labels().getOrDefault(Facet.ACTOR, "");
      // A result or a refusal is labeled with the actor of its call.
      boolean inheritsActor = record.kind() == Kind.RESULT || record.kind() == Kind.REFUSAL;
      return inheritsActor || actor.equals(record.author().id()) ? null : actor;
    }

    @Override
    public Json toJson() {
      ToolInvocation call = view.mapToolCall();
      return toJson(call == null ? null : call.toJson());
    }

    private Json toJson(@Nullable Json call) {
      Content content = view.content();
      return view.toJson()
          .putIfPresent("call", call)
          .put("entry", view.toStoredJson())
          .putIfPresent("content", content == null ? null : content.parseJson())
          .build();
    }

    /** The JSON without {@code call}, which is derived from the content and can be as large. */
    public Json toJsonWithoutCall() {
      return toJson(null);
    }
  }
}
