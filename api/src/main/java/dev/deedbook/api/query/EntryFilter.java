package dev.deedbook.api.query;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.analysis.SessionReader;
import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.ValueParsers;
import dev.deedbook.entry.TimeArgumentParser;
import dev.deedbook.evidence.AuditTrail;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Selects entries, for the command line, HTTP, MCP and Python alike. Every component that is not
 * null must match a whole value.
 *
 * @param session a session id, a unique prefix of one, or "last"
 * @param action another name for {@code tool}
 * @param kind a record kind or "event", in any case
 * @param outcome an {@link Outcome}, in any case
 * @param since a date, a time, or an age such as 12h. Empty is the same as null.
 * @param until like {@code since}. A date includes that day.
 */
@GenerateBuilder
public record EntryFilter(
    @Nullable String session,
    @Nullable String run,
    @Nullable String actor,
    @Nullable String tool,
    @Nullable String action,
    @Nullable String target,
    @Nullable String kind,
    @Nullable String outcome,
    @Nullable String since,
    @Nullable String until) {

  public static final EntryFilter ALL = EntryFilterBuilder.builder().build();

  public EntryFilter {
    RequestChecks.requireAtMostOne("tool action", tool, action);
    parseTime("--since", since, false);
    parseTime("--until", until, true);
  }

  private static @Nullable Instant parseTime(
      String option, @Nullable String text, boolean endOfDay) {
    return text == null || text.isEmpty() ? null : ValueParsers.parseTime(option, text, endOfDay);
  }

  /** Rejects a {@code kind} or an {@code outcome} that no entry can have. */
  public void requireKnownChoices() {
    if (kind != null && !kind.equalsIgnoreCase(Labels.EVENT)) {
      ValueParsers.parseChoice("--kind", kind, Kind.values());
    }
    if (outcome != null) {
      ValueParsers.parseChoice("--outcome", outcome, Outcome.values());
    }
  }

  /** The index query, with ages and {@code session} resolved now. {@code until} is exclusive. */
  public Filter resolve(Snapshot snapshot) throws IOException {
    var labels = new EnumMap<Facet, String>(Facet.class);
    putIfPresent(labels, Facet.SESSION, session == null ? null : resolveSession(snapshot, session));
    putIfPresent(labels, Facet.RUN, run);
    putIfPresent(labels, Facet.ACTOR, actor);
    putIfPresent(labels, Facet.TOOL, getToolOrAction());
    putIfPresent(labels, Facet.TARGET, target);
    putIfPresent(labels, Facet.KIND, kind == null ? null : kind.toLowerCase(Locale.ROOT));
    putIfPresent(labels, Facet.OUTCOME, outcome == null ? null : outcome.toLowerCase(Locale.ROOT));
    return Filter.ALL
        .withLabels(labels)
        .withTimeRange(parseTime("--since", since, false), parseTime("--until", until, true));
  }

  /** The search of mcp-evidence-ledger, in which {@code until} is inclusive. */
  AuditTrail.RecordFilter toStatementSearch() {
    RequestChecks.require(
        session == null && run == null && kind == null && outcome == null,
        "statements cannot be filtered by --session, --run, --kind or --outcome");
    Instant end = parseTime("--until", until, true);
    if (end != null && until != null && TimeArgumentParser.isDate(until)) {
      end = end.minusMillis(1);
    }
    return new AuditTrail.RecordFilter(
        actor, getToolOrAction(), target, parseTime("--since", since, false), end);
  }

  private @Nullable String getToolOrAction() {
    return tool != null ? tool : action;
  }

  /** An unknown {@code reference} is kept, since that session may start while a client follows. */
  private static String resolveSession(Snapshot snapshot, String reference) throws IOException {
    return requireNonNullElse(
        reference.equals("last")
            ? snapshot.findLatestSession()
            : SessionReader.findSession(snapshot, reference),
        reference);
  }

  private static void putIfPresent(Map<Facet, String> labels, Facet facet, @Nullable String label) {
    if (label != null) {
      labels.put(facet, label);
    }
  }
}
