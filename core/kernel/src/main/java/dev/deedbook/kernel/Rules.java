package dev.deedbook.kernel;

import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.CodePointOrder;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.MemberReader;
import dev.deedbook.payload.SourceTree;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.Evidence;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Role;
import dev.deedbook.record.Schema;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The rules against which a history is validated. Immutable; see {@link #toBuilder}. */
public final class Rules {

  /** The kinds that the signed profile requires signatures for. */
  public static final List<Kind> DECISION_KINDS =
      List.of(Kind.CANDIDATE, Kind.EVALUATION, Kind.SELECTION, Kind.RETRACTION, Kind.REQUIREMENT);

  static final long U32_MAX = 0xffff_ffffL;

  private final Builder values;
  private @Nullable Digest hash;

  private Rules(Builder values) {
    this.values = values;
  }

  /**
   * Returns a builder with no actors, and the evidence thresholds that {@code bellbook-core-v1}
   * requires.
   */
  public static Builder baselineBuilder() {
    var builder = new Builder();
    for (Schema schema : Schema.values()) {
      builder.kinds.put(schema.getId(), schema.getKind());
    }
    builder.summaryTypes.addAll(List.of(Summary.Type.values()));
    return builder
        .threshold(Kind.CANDIDATE, Evidence.REPORTED)
        .threshold(Kind.EVALUATION, Evidence.REPORTED)
        .threshold(Kind.SELECTION, Evidence.INFERRED);
  }

  /**
   * Reads rules in the specification's form.
   *
   * @throws JsonException naming the invalid member
   */
  public static Rules fromJson(Json json) {
    return MemberReader.read(json, RulesFormat::read);
  }

  /** The specification's form, with members in the reference's order. */
  public JsonObject toJson() {
    return RulesFormat.write(values);
  }

  /** The SHA-256 of the canonical form, which identifies these rules. */
  public Digest getHash() {
    Digest cached = hash;
    if (cached == null) {
      cached = Digest.sha256(toJson());
      hash = cached;
    }
    return cached;
  }

  public Digest getSpace() {
    return values.space;
  }

  /** The kind that records of this schema must have, or null if the schema is not allowed. */
  public @Nullable Kind getKindForSchema(Digest schema) {
    return values.kinds.get(schema);
  }

  /** Each registered actor's role, ordered by actor. */
  public Map<String, Role> getRoles() {
    return Collections.unmodifiableMap(values.roles);
  }

  /** The keys that an actor must sign with, or null if the actor is not pinned. */
  public @Nullable List<PublicKey> getPinnedKeys(String actor) {
    return values.keys.get(actor);
  }

  public Set<String> getPinnedActors() {
    return Collections.unmodifiableSet(values.keys.keySet());
  }

  public boolean requiresSignature(Kind kind) {
    return values.signedKinds.contains(kind);
  }

  /** The actors who may retract other actors' records. */
  public Set<String> getAdmins() {
    return Collections.unmodifiableSet(values.admins);
  }

  /** The actors who may reaffirm a selection. If empty, anyone who may select. */
  public Set<String> getReaffirmers() {
    return Collections.unmodifiableSet(values.reaffirmers);
  }

  public boolean allowsSummaryType(Summary.Type type) {
    return values.summaryTypes.contains(type);
  }

  /** The weakest evidence that a record of this kind may have, or null for any. */
  public @Nullable Evidence getThreshold(Kind kind) {
    return values.thresholds.get(kind);
  }

  public long getContextRecordsMax() {
    return values.contextRecordsMax;
  }

  public SourceTree.Binding getMinimumBinding() {
    return values.minimumBinding;
  }

  public long getConsideredMax() {
    return values.consideredMax;
  }

  public boolean requiresSelectionEvaluation() {
    return values.selectionNeedsEvaluation;
  }

  public boolean requiresSelectionApproval() {
    return values.selectionNeedsApproval;
  }

  public boolean rejectsCompromisedContinuation() {
    return values.rejectsCompromisedContinuation;
  }

  /**
   * Whether {@code amended} equals these rules with only added actors, keys or administrators. An
   * existing actor can gain a key only if it already has a pinned key.
   *
   * @param isFixed matches the actors whose entries must not change
   */
  boolean areExtendedBy(Rules amended, Predicate<String> isFixed) {
    Builder extended = toBuilder();
    for (Map.Entry<String, Role> actor : amended.getRoles().entrySet()) {
      String id = actor.getKey();
      if (isFixed.test(id)) {
        continue;
      }
      boolean isNew = !getRoles().containsKey(id);
      if (isNew) {
        extended.actor(id, actor.getValue());
      }
      List<PublicKey> keys = amended.getPinnedKeys(id);
      if (keys != null && (isNew || getPinnedKeys(id) != null)) {
        keys.forEach(key -> extended.pin(id, key));
      }
      if (amended.getAdmins().contains(id)) {
        extended.admin(id);
      }
    }
    return extended.build().equals(amended);
  }

  public Builder toBuilder() {
    return values.copy();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rules that && getHash().equals(that.getHash());
  }

  @Override
  public int hashCode() {
    return getHash().hashCode();
  }

  /** A mutable builder of rules. */
  public static final class Builder {
    Digest space = KernelRecord.DEFAULT_SPACE;
    final Map<Digest, Kind> kinds = new TreeMap<>();
    final Set<Kind> signedKinds = new TreeSet<>();
    final Map<String, List<PublicKey>> keys = new TreeMap<>(CodePointOrder::compare);
    final Map<String, Role> roles = new TreeMap<>(CodePointOrder::compare);
    final Set<String> admins = new TreeSet<>(CodePointOrder::compare);
    final Set<Summary.Type> summaryTypes = new TreeSet<>();
    final Map<Kind, Evidence> thresholds = new TreeMap<>();
    long contextRecordsMax = 200;
    SourceTree.Binding minimumBinding = SourceTree.Binding.REPORTED;
    boolean selectionNeedsEvaluation = true;
    final Set<String> reaffirmers = new TreeSet<>(CodePointOrder::compare);
    long consideredMax = 4096;
    boolean selectionNeedsApproval;
    boolean rejectsCompromisedContinuation;

    Builder() {}

    public Builder actor(String id, Role role) {
      roles.put(id, role);
      return this;
    }

    /** Lets an actor retract any record. */
    public Builder admin(String actor) {
      admins.add(actor);
      return this;
    }

    /**
     * Adds {@code actor} to the actors that may reaffirm, which excludes all that are not added.
     */
    public Builder reaffirmer(String actor) {
      reaffirmers.add(actor);
      return this;
    }

    /** Adds a key for an actor, who must then sign every record with one of their keys. */
    public Builder pin(String actor, PublicKey key) {
      var pinned = new TreeSet<>(keys.getOrDefault(actor, List.of()));
      pinned.add(key);
      keys.put(actor, List.copyOf(pinned));
      return this;
    }

    public Builder requireSignatures(Collection<Kind> requiredKinds) {
      signedKinds.addAll(requiredKinds);
      return this;
    }

    public Builder threshold(Kind kind, Evidence weakest) {
      thresholds.put(kind, weakest);
      return this;
    }

    public Builder contextRecordsMax(long count) {
      if (count < 0 || count > U32_MAX) {
        throw new IllegalArgumentException(
            "expected max_context_records from 0 to " + U32_MAX + ", found " + count);
      }
      contextRecordsMax = count;
      return this;
    }

    public Rules build() {
      return new Rules(copy());
    }

    private Builder copy() {
      var copy = new Builder();
      copy.space = space;
      copy.kinds.putAll(kinds);
      copy.signedKinds.addAll(signedKinds);
      copy.keys.putAll(keys);
      copy.roles.putAll(roles);
      copy.admins.addAll(admins);
      copy.summaryTypes.addAll(summaryTypes);
      copy.thresholds.putAll(thresholds);
      copy.contextRecordsMax = contextRecordsMax;
      copy.minimumBinding = minimumBinding;
      copy.selectionNeedsEvaluation = selectionNeedsEvaluation;
      copy.reaffirmers.addAll(reaffirmers);
      copy.consideredMax = consideredMax;
      copy.selectionNeedsApproval = selectionNeedsApproval;
      copy.rejectsCompromisedContinuation = rejectsCompromisedContinuation;
      return copy;
    }
  }
}
