package dev.deedbook.ledger.metadata;

import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Result;
import dev.deedbook.record.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The value of each {@link Facet} for one entry. */
public final class Labels {
  /** The members of an action's params that declare its actor and its target. */
  public static final String ACTOR_PARAM = "actor";

  public static final String TARGET_PARAM = "target";

  /** The kind of every entry that holds no record. */
  public static final String EVENT = "event";

  private Labels() {}

  public static String formatKind(Kind kind) {
    return kind.getJsonName().toLowerCase(Locale.ROOT);
  }

  /**
   * Whether an entry, whose record has this payload, is an accepted action that states its actor.
   */
  public static boolean isStatement(Entry entry, @Nullable Payload payload) {
    return entry.body() instanceof RecordBody recorded
        && recorded.source() != null
        && recorded.verdict().isAccepted()
        && payload instanceof Action action
        && findDeclaredActor(action, recorded.source()) != null;
  }

  /** Returns the declared actor, or null. A token may declare only its own actor. */
  private static @Nullable String findDeclaredActor(Action action, RecordProvenance source) {
    String declared = action.params().get(ACTOR_PARAM).asTextOrNull();
    RecordProvenance.Caller caller = source.caller();
    return caller == null || caller.actor().equals(declared) ? declared : null;
  }

  /** The outcome that a result or a refusal states, before any correction. */
  public static Outcome getOutcome(Payload outcomePayload) {
    return !(outcomePayload instanceof Result result)
        ? Outcome.DENIED
        : result.status() == Result.Status.SUCCESS ? Outcome.SUCCEEDED : Outcome.FAILED;
  }

  /**
   * Returns the labels of {@code entry} itself, without those that an outcome inherits from its
   * action.
   */
  public static Map<Facet, String> of(
      Entry entry, @Nullable Payload accepted, @Nullable Content content) {
    var labels = new HashMap<Facet, String>();
    if (entry.body() instanceof LedgerEvent event) {
      labels.put(Facet.KIND, EVENT);
      if (event.getType() == LedgerEvent.Type.REFUSED) {
        labels.put(Facet.OUTCOME, Outcome.REJECTED.getJsonName());
        putIfPresent(labels, Facet.ACTOR, event.json().get("author").asTextOrNull());
      }
      return labels;
    }
    var recorded = (RecordBody) entry.body();
    RecordProvenance source = recorded.source();
    labels.put(Facet.KIND, formatKind(recorded.record().kind()));
    labels.put(Facet.ACTOR, recorded.record().author().id());
    putIfPresent(labels, Facet.SESSION, source == null ? null : source.session());
    putIfPresent(labels, Facet.RUN, source == null ? null : source.getRunId());
    if (accepted == null) {
      labels.put(Facet.OUTCOME, Outcome.REJECTED.getJsonName());
    } else if (accepted instanceof Action action) {
      labels.put(Facet.TOOL, action.actionClass());
      putIfPresent(labels, Facet.ACTOR, source == null ? null : findDeclaredActor(action, source));
      putIfPresent(
          labels,
          Facet.TARGET,
          content != null
              ? content.findTarget()
              : action.params().get(TARGET_PARAM).asTextOrNull());
    } else if (accepted instanceof Result || accepted instanceof Refusal) {
      labels.put(Facet.OUTCOME, getOutcome(accepted).getJsonName());
    } else if (Correction.read(recorded.record(), accepted)
        instanceof Correction.OfOutcome corrected) {
      labels.put(Facet.OUTCOME, corrected.outcome().getJsonName());
    }
    return labels;
  }

  /**
   * Lists the facets that a result or refusal inherits from its action. A captured one also
   * inherits the actor.
   */
  public static List<Facet> listInheritedFacets(RecordBody outcome) {
    return outcome.source() == null
        ? List.of(Facet.TOOL, Facet.TARGET)
        : List.of(Facet.TOOL, Facet.TARGET, Facet.ACTOR);
  }

  private static void putIfPresent(Map<Facet, String> labels, Facet facet, @Nullable String value) {
    if (value != null) {
      labels.put(facet, value);
    }
  }
}
