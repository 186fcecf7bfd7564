package dev.deedbook.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.capture.AppendResult;
import dev.deedbook.api.evidence.Requirements;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.format.FormatOptions;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.api.query.QueryRequest;
import dev.deedbook.api.query.ShowRequest;
import dev.deedbook.api.query.StatementSearchRequest;
import dev.deedbook.api.query.StatsRequest;
import dev.deedbook.capture.Statement;
import dev.deedbook.evidence.AuditTrail;
import dev.deedbook.evidence.ConcernMapping;
import dev.deedbook.evidence.LedgerTrail;
import dev.deedbook.evidence.TrailRecord;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.query.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tools of the server. No tool changes or removes anything, and none takes a path. */
final class McpTools {
  private static final List<McpTool.Parameter> FILTER_PARAMETERS =
      List.of(
          createStringParameter("actor", false, "Exactly this actor."),
          createStringParameter("action", false, "Exactly this action."),
          createStringParameter("target", false, "Exactly this target."),
          createStringParameter("since", false, "At or after this ISO 8601 time or date."),
          createStringParameter("until", false, "At or before this ISO 8601 time or date."));

  private final OperationContext context;
  private final @Nullable Path path;
  private final AuditTrail trail;
  private final ConcernMapping concerns;

  /** {@code trail} is the file or the ledger that {@code context} and {@code path} select. */
  McpTools(
      OperationContext context, @Nullable Path path, AuditTrail trail, ConcernMapping concerns) {
    this.context = context;
    this.path = path;
    this.trail = trail;
    this.concerns = concerns;
  }

  private static McpTool.Parameter createStringParameter(
      String name, boolean required, String description) {
    return new McpTool.Parameter(name, "string", required, description);
  }

  List<McpTool> createAll() {
    var tools = new ArrayList<>(createStatementTools());
    if (trail instanceof LedgerTrail) {
      tools.addAll(createLedgerTools());
    }
    return List.copyOf(tools);
  }

  /** The tools of mcp-evidence-ledger, with its arguments and result members. */
  private List<McpTool> createStatementTools() {
    return List.of(
        new McpTool(
            "append_record",
            "Record that an actor performed an action on a target. The record is immutable, and its hash is the receipt.",
            McpTool.Access.WRITES,
            List.of(
                createStringParameter("actor", true, "Who performed the action."),
                createStringParameter("action", true, "The action, such as deploy or data-export."),
                createStringParameter("target", true, "The object of the action."),
                new McpTool.Parameter("details", "object", false, "Additional data to record.")),
            this::appendStatement),
        new McpTool(
            "verify_ledger",
            "Recompute every hash. Reports that the ledger is intact, or identifies the first invalid record.",
            McpTool.Access.READS_ALL,
            List.of(),
            _ -> verifyStatements()),
        new McpTool(
            "get_record",
            "Read one record.",
            McpTool.Access.READS,
            List.of(new McpTool.Parameter("seq", "integer", true, "The sequence number, from 0.")),
            arguments -> {
              TrailRecord record = trail.get(arguments.get("seq").asLong());
              return record == null
                  ? Json.newObject().put("found", false).put("seq", arguments.get("seq")).build()
                  : Json.newObject()
                      .put("found", true)
                      .put("record", record.toJson())
                      .put("governance_concern", concerns.getConcern(record.action()))
                      .build();
            }),
        new McpTool(
            "query_ledger",
            "Find the records that meet all the given conditions.",
            McpTool.Access.READS,
            FILTER_PARAMETERS,
            this::searchStatements),
        new McpTool(
            "ledger_stats",
            "Count the records by actor and by action, identify the newest, and verify all of them.",
            McpTool.Access.READS_ALL,
            List.of(),
            _ -> countStatements()));
  }

  /** For a ledger, {@link VerifyRequest} counts entries, but this tool must count statements. */
  private Json verifyStatements() throws IOException {
    return trail instanceof LedgerTrail
        ? trail.verify().toJson()
        : new VerifyRequest(null, path, TrustOptions.DEFAULT, Requirements.NONE, FormatOptions.NONE)
            .execute(context)
            .toJson();
  }

  /** For a ledger, {@link StatsRequest} counts entries, but this tool must count statements. */
  private Json countStatements() throws IOException {
    return trail instanceof LedgerTrail
        ? trail.computeStats()
        : new StatsRequest(null, null, null, path).execute(context).toJson();
  }

  private Json appendStatement(Json arguments) throws IOException {
    Json details = arguments.get("details");
    var statement =
        new Statement(
            arguments.get("actor").asText(),
            arguments.get("action").asText(),
            arguments.get("target").asText(),
            details.isNull() ? JsonObject.EMPTY : details,
            false,
            null,
            null);
    TrailRecord record =
        switch (AppendRequest.createOperation(statement, path).execute(context)) {
          case AppendResult.EvidenceFileRecord result -> result.record();
          case AppendResult.LedgerEntry result -> result.readTrailRecord((LedgerTrail) trail);
        };
    return Json.newObject()
        .put(
            "receipt",
            Json.newObject()
                .put("seq", record.seq())
                .put("record_hash", record.recordHash())
                .put("prev_hash", record.prevHash())
                .put("timestamp", record.timestamp()))
        .put("governance_concern", concerns.getConcern(record.action()))
        .put(
            "message",
            "Evidence recorded at seq "
                + record.seq()
                + ". Receipt hash "
                + record.recordHash().substring(0, 16)
                + "...")
        .build();
  }

  /** Ignores arguments that are not among {@link #FILTER_PARAMETERS}, as the original tool does. */
  private Json searchStatements(Json arguments) throws IOException {
    JsonObject.Builder members = Json.newObject();
    FILTER_PARAMETERS.forEach(
        parameter -> members.put(parameter.name(), arguments.get(parameter.name())));
    return RequestDecoder.decode(StatementSearchRequest.class, members.build())
        .search(trail)
        .toJson();
  }

  /** The tools that require a Deedbook ledger. */
  private List<McpTool> createLedgerTools() {
    return List.of(
        new McpTool(
            "session_summary",
            "Summarize a captured session: the prompts, the files written, the commands run, the calls that failed, and whether tests ran after the last edit.",
            McpTool.Access.READS,
            List.of(
                createStringParameter(
                    "session",
                    false,
                    "A session id, or a prefix of one. The default is the newest session.")),
            arguments -> {
              String session = requireNonNullElse(arguments.get("session").asTextOrNull(), "last");
              return new ShowRequest(session, ShowRequest.Scope.SESSION).execute(context).toJson();
            }),
        ReviewTool.create(context),
        new McpTool(
            "candidate_standing",
            "Report whether a candidate or a selection is still sound after any retractions, and what restores it.",
            McpTool.Access.READS,
            List.of(
                createStringParameter(
                    "candidate",
                    true,
                    "A name, a record id, a prefix of an id, or an entry number as @12.")),
            arguments ->
                new QueryRequest(Query.STANDING, arguments.get("candidate").asText(), null)
                    .execute(context)
                    .toJson()));
  }
}
