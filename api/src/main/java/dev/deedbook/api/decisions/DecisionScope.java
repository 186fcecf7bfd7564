package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.TextInput;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.decision.Decisions;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a decision: its transaction, and the defaults for its author, key and references.
 */
final class DecisionScope {
  private final OperationContext context;
  private final RecordOptions options;

  /** Null under a write-only token, which can look nothing up. */
  private final @Nullable Transaction transaction;

  private final @Nullable String tokenActor;
  private final Digest space;
  private final List<Runnable> pendingMessages = new ArrayList<>();

  DecisionScope(
      OperationContext context,
      RecordOptions options,
      @Nullable Transaction transaction,
      @Nullable String tokenActor,
      Digest space) {
    this.context = context;
    this.options = options;
    this.transaction = transaction;
    this.tokenActor = tokenActor;
    this.space = space;
  }

  OperationContext getContext() {
    return context;
  }

  Digest getSpace() {
    return space;
  }

  /** Whether the record must be exactly Bellbook's, with none of Deedbook's defaults. */
  boolean isBellbookCompatible() {
    return context.isBellbookCompatible();
  }

  void addNote(String message) {
    pendingMessages.add(() -> context.listener().onNote(message));
  }

  void addWarning(String message) {
    pendingMessages.add(() -> context.listener().onWarning(message));
  }

  void flushMessages() {
    pendingMessages.forEach(Runnable::run);
  }

  Transaction getTransaction() {
    if (transaction == null) {
      throw new OperationFailedException(
          "this looks up records, so it needs a token that was made with --read");
    }
    return transaction;
  }

  Decisions getDecisions() {
    return Decisions.of(getTransaction());
  }

  /** Like {@link #getDecisions()}. The error says that {@code alternative} avoids the lookup. */
  Decisions getDecisions(String alternative) {
    if (transaction == null) {
      throw new OperationFailedException(
          "a token that only writes can look nothing up. Give "
              + alternative
              + ", or use one that was made with --read");
    }
    return getDecisions();
  }

  Rules getRules() {
    return getTransaction().history().getRules();
  }

  /** Whether {@code author} must sign. */
  boolean isPinned(String author) {
    return transaction != null && getRules().getPinnedKeys(author) != null;
  }

  /** The given author; else the token's actor; else the default; else the only eligible actor. */
  String resolveAuthor(Kind kind, String defaultAuthor) {
    String given = options.author();
    if (tokenActor != null) {
      return requireNonNullElse(given, tokenActor);
    }
    if (given != null) {
      if (isBellbookCompatible()) {
        requireRegistered(getRules(), given);
      }
      return given;
    }
    List<String> eligible =
        getRules().getRoles().entrySet().stream()
            .filter(actor -> kind.allowsRole(actor.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    if (eligible.contains(defaultAuthor)) {
      return defaultAuthor;
    }
    RequestChecks.require(
        eligible.size() == 1, "say who writes this with --author; the rules allow " + eligible);
    return eligible.getFirst();
  }

  static void requireRegistered(Rules rules, String author) {
    if (!rules.getRoles().containsKey(author)) {
      throw new OperationFailedException(
          "the author " + JsonException.quoteExcerpt(author) + " is not registered in the rules");
    }
  }

  @Nullable SigningKey findSigningKey(String author) throws IOException {
    TextInput given = options.signKey();
    if (given != null) {
      return context.readSecretKey(given);
    }
    if (isBellbookCompatible() || !isPinned(author)) {
      return null;
    }
    for (PublicKey pinned : requireNonNull(getRules().getPinnedKeys(author))) {
      SigningKey own =
          getTransaction().isRevoked(pinned) ? null : context.getHome().loadKey(pinned);
      if (own != null) {
        return own;
      }
    }
    return null;
  }

  Proposal sign(Proposal proposal) throws IOException {
    return proposal.signedWith(findSigningKey(proposal.getAuthor()));
  }

  /** Signs and commits {@code proposal}. */
  Commit commit(Proposal proposal) throws IOException {
    return getTransaction().commit(sign(proposal));
  }

  /** Gives an accepted record the name in the options, and returns {@code commit}. */
  Commit assignName(Commit commit) throws IOException {
    String name = options.name();
    if (name != null && commit.isAccepted()) {
      getTransaction().assignName(commit.id(), name);
    }
    return commit;
  }

  /** A full id is returned as it is, so that the rules judge it. Anything else is looked up. */
  Digest resolveId(String reference) throws LedgerException {
    Digest id = Digest.fromHexOrNull(reference);
    return id != null
        ? id
        : getDecisions("the whole id of " + JsonException.quoteExcerpt(reference))
            .resolveId(reference);
  }

  List<Digest> resolveIds(List<String> references) throws LedgerException {
    var ids = new ArrayList<Digest>();
    for (String reference : references) {
      ids.add(resolveId(reference));
    }
    return ids;
  }

  /** The request that {@code reference} names, or else the current one. */
  RecordRow resolveRequest(@Nullable String reference) throws LedgerException {
    RecordRow request =
        reference != null
            ? getDecisions().resolve(reference, Kind.REQUEST)
            : getDecisions().findCurrentRequest();
    if (request == null) {
      throw new OperationFailedException(
          "there is no request yet. Record one with `deedbook request add`");
    }
    return request;
  }

  RecordRow getNewestCandidate() {
    RecordRow newest =
        getDecisions("--candidate with a whole id").findNewest(Kind.CANDIDATE, _ -> true);
    if (newest == null) {
      throw new OperationFailedException(
          "there is no candidate yet. Record one with `deedbook candidate add`");
    }
    return newest;
  }

  /** Resolves each reference as a key within {@code request}, or else like any record. */
  List<Digest> resolveRequirements(List<String> references, @Nullable String request)
      throws LedgerException {
    if (transaction == null) {
      return resolveIds(references);
    }
    Decisions decisions = getDecisions();
    var ids = new ArrayList<Digest>();
    for (String reference : references) {
      boolean isId = Digest.fromHexOrNull(reference) != null;
      RecordRow byKey =
          isId || (request == null && decisions.findCurrentRequest() == null)
              ? null
              : decisions.history().findRequirement(resolveRequest(request).getId(), reference);
      if (byKey == null && !isId && transaction.findRecord(reference) == null) {
        throw new OperationFailedException(
            "the request has no requirement "
                + JsonException.quoteExcerpt(reference)
                + ". `deedbook log --kind requirement` lists them");
      }
      ids.add((byKey != null ? byKey : decisions.resolve(reference, Kind.REQUIREMENT)).getId());
    }
    return ids;
  }
}
