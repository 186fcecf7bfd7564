package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.entry.SaltedKeys;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.metadata.Correction;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Labels;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.payload.Action;
import dev.deedbook.payload.Capability;
import dev.deedbook.payload.Payload;
import dev.deedbook.payload.Refusal;
import dev.deedbook.payload.Request;
import dev.deedbook.payload.Response;
import dev.deedbook.payload.Result;
import dev.deedbook.payload.Summary;
import dev.deedbook.record.Kind;
import dev.deedbook.record.ReasonCode;
import dev.deedbook.record.Ref;
import dev.deedbook.record.Role;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes the records of one agent in one session, within one transaction. The kernel accepts all of
 * them: a session is a thread, a prompt a Request, a call an Action, its outcome a Result, a denial
 * a Refusal and a reply a Response.
 */
final class SessionRecordWriter {
  static final String CALL_KEY_PREFIX = "call:";
  static final String OUTCOME_KEY_PREFIX = "outcome:";
  static final String OUTPUT_KEY_PREFIX = "output:";
  static final String PLACEHOLDER_KEY_PREFIX = "stand-in:";

  final Transaction ledger;
  final String session;
  final @Nullable String subAgent;
  final Digest thread;
  private final String via;
  private final String program;
  final AgentEvent.Origin origin;
  private final @Nullable Instant eventTime;
  private final @Nullable String model;
  private final NameSanitizer nameSanitizer;

  /** The id of the agent's current Request. If null, its newest Request is used. */
  @Nullable Digest currentRequest;

  SessionRecordWriter(
      Transaction ledger, String via, AgentEvent.Origin origin, NameSanitizer nameSanitizer)
      throws IOException {
    this(
        ledger,
        via,
        origin,
        nameSanitizer,
        resolveSession(ledger, origin, nameSanitizer),
        origin.subAgent() == null
            ? null
            : nameSanitizer.resolveName(AgentEvent.Identity.of(origin.subAgent()), ledger));
  }

  /** {@code session} and {@code subAgent} are already sanitized. */
  SessionRecordWriter(
      Transaction ledger,
      String via,
      AgentEvent.Origin origin,
      NameSanitizer nameSanitizer,
      String session,
      @Nullable String subAgent) {
    this.ledger = ledger;
    this.via = via;
    this.origin = origin;
    this.nameSanitizer = nameSanitizer;
    String tokenActor = ledger.getTokenActor();
    program = tokenActor != null ? tokenActor : nameSanitizer.sanitizeLabel(origin.program());
    eventTime = origin.at();
    String statedModel = origin.model();
    model =
        statedModel == null || statedModel.isEmpty()
            ? null
            : nameSanitizer.sanitizeLabel(statedModel);
    this.session = session;
    this.subAgent = subAgent;
    thread = RecordProvenance.computeThreadId(session);
  }

  /**
   * Returns the stored name of the session in {@code origin}. An actor must not end or add to
   * another actor's calls, so a name that another actor owns gets the suffix "@actor".
   */
  private static String resolveSession(
      Transaction ledger, AgentEvent.Origin origin, NameSanitizer nameSanitizer)
      throws IOException {
    AgentEvent.Identity former = origin.session().former();
    boolean hasFormerName =
        former != null
            && ledger.findFirstEntry(Facet.SESSION, nameSanitizer.resolveName(former, ledger))
                != null;
    String requestedSession =
        nameSanitizer.resolveName(
            hasFormerName ? requireNonNull(former) : origin.session(), ledger);
    String actor = ledger.getTokenActor();
    if (actor == null) {
      return requestedSession;
    }
    for (String session = requestedSession; ; session += "@" + actor) {
      Entry first = ledger.findFirstEntry(Facet.SESSION, session);
      RecordProvenance.Caller owner =
          first == null
              ? null
              : requireNonNull(requireNonNull(first.getRecordBody()).source()).caller();
      if (first == null || (owner != null && owner.actor().equals(actor))) {
        return session;
      }
    }
  }

  /** A writer for the same event in the session that the source calls {@code other}. */
  SessionRecordWriter switchSession(AgentEvent.Identity other) throws IOException {
    return switchSession(
        resolveSession(ledger, origin.withSession(other), nameSanitizer), subAgent);
  }

  /** {@code otherSession} and {@code otherSubAgent} are already sanitized. */
  SessionRecordWriter switchSession(String otherSession, @Nullable String otherSubAgent) {
    return new SessionRecordWriter(ledger, via, origin, nameSanitizer, otherSession, otherSubAgent);
  }

  SessionRecordWriter switchToSessionOf(RecordRow row) throws IOException {
    RecordProvenance source = resolveSource(row);
    return switchSession(requireNonNull(source.session()), source.agent());
  }

  static RecordProvenance getSource(Entry entry) {
    return requireNonNull(requireNonNull(entry.getRecordBody()).source());
  }

  /** The source of a captured record, after corrections. */
  RecordProvenance resolveSource(RecordRow row) throws IOException {
    return ledger.getCorrections().findFacts(row).resolveSource(getSource(ledger.readEntryOf(row)));
  }

  /** The part of a call's key that the keys of its output and outcome share. */
  String getCallName(RecordRow action) throws IOException {
    return requireNonNull(resolveSource(action).key()).substring(CALL_KEY_PREFIX.length());
  }

  /**
   * Whether the source time of {@code entry} equals that of the current event, or both are absent.
   */
  boolean isAtSameTime(Entry entry) {
    return Objects.equals(
        getSource(entry).at(), eventTime == null ? null : eventTime.truncatedTo(ChronoUnit.MILLIS));
  }

  Filter createSessionFilter(Kind kind) {
    return Filter.ALL
        .withLabel(Facet.SESSION, session)
        .withLabel(Facet.KIND, Labels.formatKind(kind));
  }

  @Nullable RecordRow findNewestRecord() {
    List<Long> newest =
        ledger.findEntries(Filter.ALL.withLabel(Facet.SESSION, session).withLimit(1));
    return newest.isEmpty() ? null : ledger.findRowAt(newest.getFirst());
  }

  String getActor(MessageAuthor author) {
    return author == MessageAuthor.DELEGATOR
        ? CaptureActors.DELEGATE
        : getPartyActor(author.getJsonName().replace('_', '-'));
  }

  /** Returns the author of the agent's own records when no policy applies. */
  String getAgentActor() {
    return ledger.getTokenActor() != null ? program : getPartyActor(program);
  }

  String getProgram() {
    return program;
  }

  /**
   * Returns the actor id of {@code party}, such as "user", with the prefix for imported or observed
   * events.
   */
  String getPartyActor(String party) {
    return (via.equals(RecordProvenance.IMPORT) ? CaptureActors.IMPORTED : CaptureActors.OBSERVED)
        + party;
  }

  String resolveName(AgentEvent.Identity identity) {
    return nameSanitizer.resolveName(identity, ledger);
  }

  String sanitizeLabel(String text) {
    return nameSanitizer.sanitizeLabel(text);
  }

  /**
   * Returns the name of the occurrence at {@code index} among live events that share {@code name}.
   */
  static String formatOccurrenceName(String name, int index) {
    return index == 0 ? name : name + "~" + index;
  }

  /** Counts the occurrences with an exponential search, since their indexes have no gaps. */
  static int countOccurrences(IntPredicate exists) {
    int step = 1;
    while (exists.test(step - 1)) {
      step *= 2;
    }
    int count = step / 2;
    for (step /= 4; step > 0; step /= 2) {
      count += exists.test(count + step - 1) ? step : 0;
    }
    return count;
  }

  @Nullable RecordRow findByKey(String key) {
    String hash = nameSanitizer.findTextHash(key);
    try {
      return hash == null ? ledger.findBySourceKey(session, key) : findByTextHash(key, hash);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable RecordRow findByTextHash(String key, String hash) throws IOException {
    String derived = deriveFromCallKey(key);
    RecordRow row = ledger.findBySourceKey(session, derived != null ? derived : key);
    if (row != null || derived != null || !via.equals(RecordProvenance.IMPORT)) {
      return row;
    }
    // Erased text cannot be compared, so an event that an erasure could have covered matches by id.
    RecordRow erased = ledger.findBySourceKey(session, SaltedKeys.maskKey(key, hash, null));
    return erased != null
            && (eventTime == null
                || eventTime.isBefore(ledger.getLastErasureTime())
                || isAtSameTime(ledger.readEntryOf(erased)))
        ? erased
        : null;
  }

  /**
   * Returns the stored key of a call's output or outcome, or null for any other {@code key}. It
   * reuses the call's concealed hash, since its own salt could remain after the call's is erased.
   */
  private @Nullable String deriveFromCallKey(String key) throws IOException {
    String type = key.substring(0, key.indexOf(':') + 1);
    if (!type.equals(OUTCOME_KEY_PREFIX) && !type.equals(OUTPUT_KEY_PREFIX)) {
      return null;
    }
    String name = key.substring(type.length());
    RecordRow action =
        findByKey(name.startsWith(PLACEHOLDER_KEY_PREFIX) ? name : CALL_KEY_PREFIX + name);
    return action == null
        ? null
        : type
            + (name.startsWith(PLACEHOLDER_KEY_PREFIX)
                ? requireNonNull(resolveSource(action).key())
                : getCallName(action));
  }

  boolean hasTextHash(String key) {
    return nameSanitizer.findTextHash(key) != null;
  }

  /** The form of {@code key} to store with {@code content}. See {@link SaltedKeys}. */
  String concealKey(String key, @Nullable Content content) throws IOException {
    String hash = nameSanitizer.findTextHash(key);
    if (hash == null) {
      return key;
    }
    String derived = deriveFromCallKey(key);
    return derived != null
        ? derived
        : SaltedKeys.maskKey(
            key, hash, content == null || ContentFactory.isErased(content) ? null : content);
  }

  RecordRow recordPrompt(String key, MessageAuthor author, Content content) throws IOException {
    return commitRecord(
        getActor(author), Role.USER, createRequest(content.getPointer()), key, content);
  }

  RecordRow recordReply(String key, String author, Content content) throws IOException {
    RecordRow request = getOrCreateRequest();
    return commitRecord(
        author,
        Role.PROVIDER,
        new Response(request.getId(), content.getPointer(), request.getNextTurn(), false),
        key,
        content);
  }

  /** Creates the params of a call's Action. */
  static JsonObject.Builder createCallParams(Content content) {
    return Json.newObject().put("content", content.getCommitment().hex());
  }

  Action createAction(String tool, Json params) throws IOException {
    return new Action(getOrCreateRequest().getId(), tool, thread, Action.Mode.INTERNAL, params);
  }

  /** Records a call for which no policy was evaluated. */
  RecordRow recordObservedCall(String tool, Json params, String key, @Nullable Content content)
      throws IOException {
    return recordAction(
        getAgentActor(), createAction(sanitizeLabel(tool), params), List.of(), key, content);
  }

  /**
   * Records {@code action}, preceded by the Capability that the kernel requires if none is in
   * effect.
   */
  RecordRow recordAction(
      String author, Action action, List<Ref> refs, String key, @Nullable Content content)
      throws IOException {
    RecordRow capability = ledger.history().findCapability(author, action.actionClass(), thread);
    if (capability == null || !capability.isSound()) {
      commitRecord(
          CaptureActors.OBSERVER,
          Role.SYSTEM,
          new Capability(author, action.actionClass(), thread, Capability.Mode.AUTO, null),
          null,
          null);
    }
    return commitRecord(Proposal.of(author, action).withRefs(refs), Role.PROVIDER, key, content);
  }

  /** Records the outcome of an open call that no Deedbook policy denied. */
  void recordOutcome(
      RecordRow action, Outcome outcome, boolean isDeniedByUser, String key, Content content)
      throws IOException {
    if (outcome != Outcome.DENIED) {
      recordResult(action, outcome == Outcome.FAILED, key, content);
    } else if (isDeniedByUser) {
      recordRefusal(action, getPartyActor(CaptureActors.USER), Role.USER, key, content);
    } else {
      recordRefusal(action, getPartyActor("guard"), Role.SYSTEM, key, content);
    }
  }

  /**
   * Records a Result. That of a governed call has a Use reference to it, so that taint propagates
   * from the call to the result.
   */
  private RecordRow recordResult(RecordRow action, boolean hasFailed, String key, Content content)
      throws IOException {
    var result =
        new Result(
            action.getId(),
            hasFailed ? Result.Status.FAILURE : Result.Status.SUCCESS,
            content.getPointer(),
            null);
    return commitRecord(
        Proposal.of(getPartyActor("tools"), result)
            .withRefs(isGoverned(action) ? List.of(Ref.use(action.getId())) : List.of()),
        getThread(action),
        Role.EXECUTOR,
        key,
        content);
  }

  /**
   * Records the output of a call whose outcome is unknown. A Result must state an outcome and the
   * first one is final, so this is a Summary and the call stays open.
   */
  void recordOpenOutput(RecordRow action, String key, Content content) throws IOException {
    if (findByKey(key) == null && allowsSummaries()) {
      Bytes pointer = Bytes.copyOf(JsonWriter.encodeUtf8(content.getPointer()));
      var output = new Summary(Summary.Type.STATE_SNAPSHOT, action.getId(), thread, pointer);
      commitRecord(
          Proposal.of(getAgentActor(), output).withRefs(Ref.use(action.getId())),
          Role.PROVIDER,
          key,
          content);
    }
  }

  boolean allowsSummaries() {
    return ledger.history().getRules().allowsSummaryType(Summary.Type.STATE_SNAPSHOT);
  }

  /**
   * @param content the output of a corrected outcome, or null
   */
  void recordCorrection(RecordRow subject, Correction correction, @Nullable Content content)
      throws IOException {
    commitRecord(
        Proposal.of(CaptureActors.CORRECTOR, correction.toSummary(subject.getId(), thread))
            .withRefs(Ref.use(subject.getId())),
        Role.PROVIDER,
        null,
        content);
  }

  /** Corrects the author of {@code message}, unless an earlier import did. */
  void correctAuthor(RecordRow message, String author) throws IOException {
    if (ledger.getCorrections().findFacts(message).author() == null) {
      switchToSessionOf(message).recordCorrection(message, new Correction.OfAuthor(author), null);
    }
  }

  /**
   * Returns the thread of {@code action}. A call that was moved to this session keeps its original
   * thread, where the kernel requires its outcome.
   */
  private Digest getThread(RecordRow action) throws IOException {
    return ledger.history().isInThread(action, thread)
        ? thread
        : requireNonNull(ledger.readEntryOf(action).getRecordBody()).record().thread();
  }

  boolean isGoverned(RecordRow action) {
    return ledger.history().isAuthoredBy(action, CaptureActors.GOVERNED + program);
  }

  RecordRow recordRefusal(RecordRow action, String author, Role role, String key, Content content)
      throws IOException {
    return commitRecord(
        Proposal.of(author, new Refusal(action.getId(), Refusal.Target.ACTION, ReasonCode.REFUSED)),
        getThread(action),
        role,
        key,
        content);
  }

  /** Returns the agent's current Request, and records a placeholder if the source has none. */
  private RecordRow getOrCreateRequest() throws IOException {
    RecordRow request =
        currentRequest != null
            ? ledger.history().findRow(currentRequest)
            : ledger.findLatestRequest(session, subAgent);
    if (request == null || !request.isOpen() || !ledger.history().isInThread(request, thread)) {
      request =
          commitRecord(
              CaptureActors.DELEGATE,
              Role.USER,
              createRequest("no prompt was captured"),
              null,
              null);
      currentRequest = request.getId();
    }
    return request;
  }

  private Request createRequest(String objective) {
    return new Request(
        objective, thread, List.of(), subAgent == null ? null : findDelegatingRequest());
  }

  /**
   * Returns the main agent's Request at the event's time, or null. It need not be the newest, since
   * files are imported in any order.
   */
  private @Nullable Digest findDelegatingRequest() {
    Filter index =
        Filter.ALL
            .withLabel(Facet.SESSION, session)
            .withLabel(Facet.KIND, "request")
            .withTimeRange(null, eventTime == null ? null : eventTime.plusMillis(1))
            .withLimit(1);
    long newest = -1;
    for (String actorPrefix : List.of(CaptureActors.IMPORTED, CaptureActors.OBSERVED)) {
      for (long n :
          ledger.findEntries(index.withLabel(Facet.ACTOR, actorPrefix + CaptureActors.USER))) {
        newest = Math.max(newest, n);
      }
    }
    RecordRow request = ledger.findRowAt(newest);
    return request == null || !ledger.history().isInThread(request, thread)
        ? null
        : request.getId();
  }

  private RecordRow commitRecord(
      String author, Role role, Payload payload, @Nullable String key, @Nullable Content content)
      throws IOException {
    return commitRecord(Proposal.of(author, payload), role, key, content);
  }

  RecordRow commitRecord(
      Proposal proposal, Role role, @Nullable String key, @Nullable Content content)
      throws IOException {
    return commitRecord(proposal, thread, role, key, content);
  }

  private RecordRow commitRecord(
      Proposal proposal,
      Digest recordThread,
      Role role,
      @Nullable String key,
      @Nullable Content content)
      throws IOException {
    ledger.getRuleOperations().ensureActor(proposal.getAuthor(), role);
    boolean isAnnotation =
        proposal.getAuthor().equals(CaptureActors.CORRECTOR)
            || proposal.getAuthor().equals(CaptureActors.IMPORTER);
    Commit commit =
        ledger.commit(
            proposal.inThread(recordThread),
            new RecordProvenance(
                    via,
                    session,
                    subAgent,
                    key == null ? null : concealKey(key, content),
                    eventTime)
                .withModel(role == Role.PROVIDER && !isAnnotation ? model : null),
            content);
    return requireNonNull(ledger.history().findRow(commit.acceptedId()));
  }
}
