package dev.deedbook.prov;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Candidate;
import dev.deedbook.payload.Evaluation;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Plan;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Retraction;
import dev.deedbook.projection.HistoryProjection;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import dev.deedbook.record.Verdict;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a history as PROV entities, activities, agents and relations. */
public final class ProvDocumentWriter {
  private static final String NAMESPACE = "urn:deedbook:";

  private final HistoryProjection projection;
  private final ProvSectionWriter sections;
  private final Function<RecordRow, String> authors;
  private final Map<Actor, String> agents = new HashMap<>();

  private record Actor(Role role, String id) {}

  /** The PROV ids of a record, of the activity that generated it, and of its author. */
  private record ProvIds(String entity, String activity, String author) {}

  private ProvDocumentWriter(HistoryProjection projection, ProvSectionWriter sections) {
    this.projection = projection;
    this.sections = sections;
    authors = projection.getHistory().createAuthorLookup();
  }

  public static void write(HistoryProjection projection, OutputStream out) throws IOException {
    String head = projection.getHistory().computeHeadHash().hex();
    Checkpoint checkpoint = projection.getCheckpoint();
    try (var sections = new ProvSectionWriter()) {
      sections
          .startElement("entity", "history:" + head)
          .addQualifiedName("type", "deedbook:History")
          .addAttributes(projection.getHistoryAttributes())
          .end();
      projection.forEach(new ProvDocumentWriter(projection, sections)::add);
      sections.writeDocument(
          Json.newObject()
              .put("deedbook", NAMESPACE + "term:")
              .put("history", NAMESPACE + "history:")
              .put("record", NAMESPACE + "record:")
              .put("act", NAMESPACE + "act:")
              // The "user" of one ledger is not the "user" of another.
              .put(
                  "actor",
                  NAMESPACE
                      + "actor:"
                      + (checkpoint == null ? head : escapeName(checkpoint.origin()))
                      + ":")
              .build(),
          out);
    }
  }

  private void add(KernelRecord record, KernelRecord verdict, @Nullable Entry entry)
      throws IOException {
    Payload payload = projection.getRow(record).isAccepted() ? Payload.of(record) : null;
    ProvIds recordIds =
        addEntity(
            record, entry, summarizePayload(payload, projection.findCorrections(record).outcome()));
    ProvIds verdictIds =
        addEntity(verdict, entry, summarizePayload(requireNonNull(Verdict.decode(verdict.data()))));
    startDerivation(verdictIds, recordIds.entity).end();

    sections
        .startElement("activity", recordIds.activity)
        .addLabel("Making " + record.toShortString())
        .end();
    ProvSectionWriter.StatementBuilder generation =
        startActivityRelation("wasGeneratedBy", recordIds).addString("entity", recordIds.entity);
    if (entry != null) {
      generation.addString("time", Timestamps.format(entry.getOccurrenceTime()));
    }
    generation.end();
    startActivityRelation("wasAssociatedWith", recordIds)
        .addString("agent", recordIds.author)
        .end();

    // A rejected record has no effect, and its references may be dangling.
    if (payload != null) {
      addReferences(recordIds, record.refs());
      addImpliedRelations(recordIds, payload);
    }
  }

  private ProvIds addEntity(KernelRecord record, @Nullable Entry entry, JsonObject summary)
      throws IOException {
    String id = record.id().hex();
    String entity = "record:" + id;
    sections
        .startElement("entity", entity)
        .addQualifiedName("type", "deedbook:" + record.kind().getJsonName())
        .addAttributes(projection.getRecordAttributes(record, entry))
        .addAttributes(summary)
        .addLabel(record.toShortString())
        .end();
    String author =
        getOrDeclareAgent(
            new Actor(
                record.author().role(), projection.findCorrections(record).resolveAuthor(record)));
    sections
        .startRelation("wasAttributedTo")
        .addString("entity", entity)
        .addString("agent", author)
        .end();
    return new ProvIds(entity, "act:" + id, author);
  }

  private void addReferences(ProvIds recordIds, List<Ref> refs) throws IOException {
    for (Ref ref : refs) {
      String target = formatEntityId(ref.target());
      switch (ref.type()) {
        case CAUSE -> startDerivation(recordIds, target).end();
        case REPLACE ->
            startDerivation(recordIds, target).addQualifiedName("type", "prov:Revision").end();
        case USE, REQUIRE ->
            startActivityRelation("used", recordIds)
                .addString("entity", target)
                .addQualifiedName("role", "deedbook:" + ref.type().getJsonName())
                .end();
      }
    }
  }

  /** Adds the relations that {@code payload} implies and that no reference states. */
  private void addImpliedRelations(ProvIds recordIds, Payload payload) throws IOException {
    switch (payload) {
      case Retraction retraction ->
          startActivityRelation("wasInvalidatedBy", recordIds)
              .addString("entity", formatEntityId(retraction.target()))
              .end();
      case Candidate candidate -> {
        Digest parent = candidate.parent();
        if (parent != null) {
          startDerivation(recordIds, formatEntityId(parent)).end();
        }
      }
      case Action action -> addDelegation(recordIds, action.request());
      case Response response -> addDelegation(recordIds, response.request());
      case Plan plan -> addDelegation(recordIds, plan.request());
      default -> {}
    }
  }

  private void addDelegation(ProvIds recordIds, Digest request) throws IOException {
    String user =
        getOrDeclareAgent(
            new Actor(
                Role.USER,
                authors.apply(requireNonNull(projection.getHistory().findRow(request)))));
    startActivityRelation("actedOnBehalfOf", recordIds)
        .addString("delegate", recordIds.author)
        .addString("responsible", user)
        .end();
  }

  /** Returns the PROV id of {@code actor}, and declares the agent on first use. */
  private String getOrDeclareAgent(Actor actor) throws IOException {
    String agent = agents.get(actor);
    if (agent == null) {
      agent = "actor:" + actor.role.getJsonName() + "-" + escapeName(actor.id);
      agents.put(actor, agent);
      sections
          .startElement("agent", agent)
          .addQualifiedName("type", "deedbook:" + actor.role.getJsonName())
          .addLabel(actor.id)
          .end();
    }
    return agent;
  }

  /** Returns enough attributes to distinguish records in a diagram. The payload is not exported. */
  private static JsonObject summarizePayload(
      @Nullable Payload payload, @Nullable Outcome corrected) {
    return switch (payload) {
      case Action action -> Json.newObject().put("tool", action.actionClass()).build();
      case Result result ->
          Json.newObject()
              .put(corrected == null ? "status" : "recorded_status", result.status())
              .build();
      case Candidate candidate -> Json.newObject().put("tree", candidate.source().tree()).build();
      case Evaluation evaluation ->
          Json.newObject()
              .put("criterion", evaluation.criterion())
              .put("outcome", evaluation.grade().toDisplayString())
              .build();
      case null, default -> JsonObject.EMPTY;
    };
  }

  private static JsonObject summarizePayload(Verdict verdict) {
    ReasonCode reason = verdict.reason();
    return Json.newObject()
        .put("result", verdict.result())
        .putIfPresent("reason", reason == null ? null : reason.getJsonName())
        .build();
  }

  private ProvSectionWriter.StatementBuilder startDerivation(ProvIds recordIds, String source)
      throws IOException {
    return sections
        .startRelation("wasDerivedFrom")
        .addString("generatedEntity", recordIds.entity)
        .addString("usedEntity", source);
  }

  private ProvSectionWriter.StatementBuilder startActivityRelation(
      String relation, ProvIds recordIds) throws IOException {
    return sections.startRelation(relation).addString("activity", recordIds.activity);
  }

  private static String formatEntityId(Digest id) {
    return "record:" + id.hex();
  }

  /** Escapes {@code text} for a URI and a PROV-N name, which must not end in a dot. */
  private static String escapeName(String text) {
    return URLEncoder.encode(text, UTF_8).replace(".", "%2E");
  }
}
