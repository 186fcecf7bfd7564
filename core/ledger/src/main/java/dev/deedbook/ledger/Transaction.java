package dev.deedbook.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.LedgerEvent;
import dev.deedbook.entry.RecordBody;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.PrevalidatedRecord;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.kernel.Rejection;
import dev.deedbook.ledger.commit.PendingBatch;
import dev.deedbook.ledger.commit.Savepoint;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.record.Author;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Verdict;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Appends entries atomically. Each addition is validated immediately and is visible to later reads.
 * Valid only inside the callback that received it.
 *
 * <p>It adds records and names itself. {@link #getRuleOperations}, {@link #getKeyOperations} and
 * {@link #getEventOperations} add everything else.
 */
public final class Transaction extends Snapshot {
  private static final int NAME_LENGTH_MAX = 100;

  private final LedgerContext context;
  private final Options options;
  private final Redactor redactor;
  private final EntryAppender appender;
  private final WriteScope scope;

  Transaction(LedgerContext context, PendingBatch batch) {
    this(
        new Snapshot(context.index(), batch),
        context,
        new EntryAppender(context.index(), batch, context.options().clock().instant()),
        new WriteScope.Local(null));
  }

  private Transaction(
      Snapshot snapshot, LedgerContext context, EntryAppender appender, WriteScope scope) {
    super(snapshot);
    this.context = context;
    this.appender = appender;
    this.scope = scope;
    options = context.options();
    redactor = context.redactor();
  }

  /** Runs {@code callback} on top of {@code snapshot}, and then discards its additions. */
  static <T extends @Nullable Object> T dryRun(
      Snapshot snapshot, LedgerContext context, Ledger.Callback<Transaction, T> callback)
      throws IOException {
    var batch = new PendingBatch(snapshot.stored, snapshot.index.getChain());
    var savepoint = new Savepoint(snapshot.index, batch);
    try {
      return callback.run(new Transaction(context, batch));
    } finally {
      savepoint.rollBack();
    }
  }

  /** This transaction, under another scope and with another timestamp for its entries. */
  Transaction withScope(WriteScope otherScope, Instant time) {
    return new Transaction(
        this, context, new EntryAppender(index, appender.batch(), time), otherScope);
  }

  /** This transaction for the holder of {@code token}, which must be unchanged in the ledger. */
  Transaction withToken(AccessToken token) throws LedgerException {
    if (!token.canWrite()
        || index.getCatalog().findTokenEntry(token.hash()) != token.entryIndex()) {
      throw new LedgerException(LedgerException.Problem.REVOKED, "the token may not write");
    }
    return withScope(new WriteScope.Local(token), appender.time());
  }

  /** Runs {@code callback} after adopting the rules that the write policy selects. */
  <T extends @Nullable Object> T runUnderPolicy(Ledger.Callback<Transaction, T> callback)
      throws IOException {
    getRuleOperations().amendRules(getWritePolicy().selectRules(history().getRules()));
    return callback.run(this);
  }

  public WritePolicy getWritePolicy() {
    return options.writePolicy();
  }

  public RuleOperations getRuleOperations() {
    return new RuleOperations(this);
  }

  public KeyOperations getKeyOperations() {
    return new KeyOperations(this, context.recovery().getKeyring(), options.home());
  }

  public EventOperations getEventOperations() {
    return new EventOperations(this);
  }

  /** The actor that this writes as, if it runs under a token. */
  public @Nullable String getTokenActor() {
    AccessToken token = scope.token();
    return token == null ? null : token.actor();
  }

  private @Nullable RecordProvenance attributeToToken(
      @Nullable RecordProvenance source, KernelRecord record) throws LedgerException {
    AccessToken token = scope.token();
    if (token == null) {
      return source;
    }
    if (record.kind() == Kind.APPROVAL && !record.author().id().equals(token.actor())) {
      throw LedgerException.createRefused(
          "a token of "
              + token.actor()
              + " cannot write an approval by "
              + JsonException.quoteExcerpt(record.author().id()));
    }
    return requireNonNullElse(
            source, new RecordProvenance(RecordProvenance.API, null, null, null, null))
        .withCaller(new RecordProvenance.Caller(token.actor(), token.getId()));
  }

  /** Validates and records {@code proposal}. A rejection is returned, not thrown. */
  public Commit commit(Proposal proposal) throws IOException {
    return commit(proposal, null, null);
  }

  /**
   * Validates and records {@code proposal} with its {@code source} and {@code content}. If the
   * source's key is already recorded, returns that record and adds nothing.
   */
  public Commit commit(
      Proposal proposal, @Nullable RecordProvenance source, @Nullable Content content)
      throws IOException {
    return commit(proposal, null, source, content);
  }

  /** Commits a proposal with a {@code signature} that was made in another process, if any. */
  Commit commit(
      Proposal proposal,
      Author.@Nullable Signature signature,
      @Nullable RecordProvenance source,
      @Nullable Content content)
      throws IOException {
    RecordProvenance admitted = scope.admitRecord(proposal, source);
    String key = admitted == null ? null : admitted.key();
    RecordRow existingRow =
        admitted == null || key == null ? null : findBySourceKey(admitted.session(), key);
    if (existingRow != null) {
      return IdempotentCommitter.createRepeatedCommit(readEntryOf(existingRow));
    }
    return commitSanitized(
        new TransactionStep.AddRecord(
            context.sanitizeProposal(proposal).proposal(), signature, source, content),
        attachHop(admitted));
  }

  /** Commits a proposal, and gives it {@code name} if it is accepted. */
  Commit commitNamed(SanitizedProposal sanitized, @Nullable String name) throws IOException {
    Commit commit =
        commitSanitized(
            new TransactionStep.AddRecord(sanitized.proposal(), null, null, null),
            scope.admitRecord(sanitized.proposal(), null));
    if (name != null && commit.isAccepted()) {
      assignName(commit.id(), name);
    }
    return commit;
  }

  private Commit commitSanitized(TransactionStep.AddRecord step, @Nullable RecordProvenance source)
      throws IOException {
    PrevalidatedRecord draft = attachSignature(draftRecord(step.proposal()), step.signature());
    Commit commit = validateAndAppend(draft, source, step.content());
    scope.onStep(
        new TransactionStep.AddRecord(
            step.proposal(),
            draft.getRecord().author().signature(),
            step.source(),
            step.content()));
    return commit;
  }

  private static PrevalidatedRecord attachSignature(
      PrevalidatedRecord draft, Author.@Nullable Signature signature) {
    if (signature == null) {
      return draft;
    }
    KernelRecord record = draft.getRecord();
    return PrevalidatedRecord.of(
        new KernelRecord(
                record.id(),
                record.space(),
                record.thread(),
                record.time(),
                new Author(record.author().id(), record.author().role(), signature),
                record.kind(),
                record.schema(),
                record.data(),
                record.refs(),
                record.evidence())
            .withComputedId());
  }

  private @Nullable RecordProvenance attachHop(@Nullable RecordProvenance source)
      throws IOException {
    String credential = options.hopCredential();
    Entry startEntry =
        source == null || source.hop() != null || credential == null || getTokenActor() != null
            ? null
            : HopCredentials.findStartEntry(this, credential);
    return startEntry == null || source == null
        ? source
        : source.withHop(HopCredentials.getHopId(startEntry));
  }

  private Commit validateAndAppend(
      PrevalidatedRecord draft, @Nullable RecordProvenance source, @Nullable Content content)
      throws IOException {
    KernelRecord record = draft.getRecord();
    Rejection revoked = index.getChain().getKeyHistory().checkRevocation(draft);
    Rejection rejection = revoked != null ? revoked : history().validateRecord(draft);
    if (rejection != null
        && rejection.concernsAuthor()
        && (revoked != null || !scope.storesAuthorRejections(getWritePolicy()))) {
      Entry refusal =
          appender.append(
              new LedgerEvent(
                  LedgerEvent.createBuilder(LedgerEvent.Type.REFUSED)
                      .put("author", record.author().id())
                      .put("kind", record.kind())
                      .put("reason", rejection.reason())
                      .put("record", record.id().hex())
                      .build()));
      return new Commit(refusal, record.id(), rejection, false);
    }
    Verdict verdict = rejection == null ? Verdict.ACCEPT : Verdict.reject(rejection.reason());
    RecordBody recorded =
        RecordBody.of(
            record,
            verdict,
            Verdict.AUTHOR,
            attributeToToken(source, record),
            content == null ? null : content.getCommitment());
    history().appendRecord(draft, verdict, recorded.verdictId());
    return new Commit(
        appender.append(recorded, draft.getPayload(), content), record.id(), rejection, false);
  }

  private PrevalidatedRecord draftRecord(Proposal proposal) throws LedgerException {
    try {
      return history().draftRecord(proposal);
    } catch (JsonException e) {
      throw SanitizedProposal.createEncodingError(proposal, e);
    }
  }

  /**
   * Throws if a record, which cannot be redacted without changing its id, seems to hold a secret.
   */
  public static void requireNoSecret(Redactor redactor, KernelRecord record)
      throws LedgerException {
    if (redactor.containsSecret(record.data().toArray())) {
      throw SanitizedProposal.createSecretError(record.toShortString());
    }
  }

  /** Appends a record that was validated elsewhere, with its id and verdict unchanged. */
  public void replayRecord(PrevalidatedRecord subject, KernelRecord verdictRecord)
      throws IOException {
    requireOperator();
    KernelRecord record = subject.getRecord();
    if (!options.allowsSecrets()) {
      requireNoSecret(redactor, record);
    }
    Verdict verdict = Verdict.decode(verdictRecord.data());
    RecordBody recorded =
        verdict == null
            ? null
            : RecordBody.of(record, verdict, verdictRecord.author().id(), null, null);
    if (recorded == null || !recorded.verdictId().equals(verdictRecord.id())) {
      throw LedgerException.createRefused(
          verdictRecord.toShortString() + " is not a verdict on " + record.toShortString());
    }
    Rejection rejection = index.getChain().getKeyHistory().checkRevocation(subject);
    rejection =
        rejection != null
            ? rejection
            : history().replayRecord(subject, recorded.verdict(), recorded.verdictId());
    if (rejection != null) {
      throw LedgerException.createRefused(rejection.toString());
    }
    appender.append(recorded, subject.getPayload(), null);
  }

  /** Whether {@code entry} is the result of committing {@code proposal}. */
  public boolean isOutcomeOf(Proposal proposal, Entry entry) throws LedgerException {
    return new IdempotentCommitter(this)
        .isOutcomeOf(draftRecord(context.sanitizeProposal(proposal).proposal()).getRecord(), entry);
  }

  /**
   * Assigns {@code name} to {@code record}, as an alias for its id. A name cannot be reassigned.
   *
   * @throws LedgerException if the name is taken, or could be read as an id or an entry number
   */
  public void assignName(Digest record, String name) throws IOException {
    if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{M}\\p{N}._/+-]*")
        || name.length() > NAME_LENGTH_MAX
        || Snapshot.isIdPrefix(name)
        || name.equals("last")
        || !redactor.redactText(name).equals(name)) {
      throw LedgerException.createRefused(
          JsonException.quoteExcerpt(name)
              + " cannot be a name: use letters, digits and . _ / + -, and not \"last\" or four or"
              + " more hex digits alone");
    }
    RecordRow target = resolve(record.hex());
    scope.admitName(history(), target);
    AccessToken token = scope.token();
    RecordRow namedRow = findRecord(name);
    if (namedRow != null && !namedRow.equals(target)) {
      throw LedgerException.createRefused(
          "the name "
              + name
              + " already belongs to "
              + (token == null || token.canRead() ? namedRow : "another record"));
    }
    if (namedRow == null) {
      appender.append(
          new LedgerEvent(
              LedgerEvent.createBuilder(LedgerEvent.Type.NAME)
                  .put("name", name)
                  .put("record", record.hex())
                  .build()));
      scope.onStep(new TransactionStep.AddName(record, name));
    }
  }

  void requireOperator() throws LedgerException {
    scope.requireOperator();
  }

  /** Appends an event that only the ledger's operator may add. */
  Entry append(LedgerEvent event) throws IOException {
    requireOperator();
    return appender.append(event);
  }
}
