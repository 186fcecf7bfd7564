package dev.deedbook.capture;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.entry.Entry;
import dev.deedbook.entry.RecordProvenance;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.event.ToolCall;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.error.DamagedIndexException;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.ledger.metadata.Filter;
import dev.deedbook.ledger.metadata.Outcome;
import dev.deedbook.record.Kind;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Captures events into a local ledger. */
final class LedgerCapture implements Capture {

  /**
   * Older open calls are left to an import, so that a hook's cost does not grow with the session.
   */
  private static final Duration OPEN_CALL_AGE_MAX = Duration.ofHours(6);

  private final Ledger ledger;
  private final String via;
  private final ContentFactory contentFactory;
  private final PolicyEnforcer policyEnforcer;

  /** Used only inside transactions, which never overlap. */
  private final NameSanitizer nameSanitizer;

  LedgerCapture(Ledger ledger, String via, @Nullable Policy policy, Duration approvalTimeout) {
    this.ledger = ledger;
    this.via = via;
    policyEnforcer = new PolicyEnforcer(ledger, policy, approvalTimeout);
    contentFactory = new ContentFactory(ledger.getRedactor());
    nameSanitizer = new NameSanitizer(ledger.getRedactor());
  }

  private <T> T writeWithRetry(Ledger.Callback<Transaction, T> work) throws IOException {
    return DamagedIndexException.retryOnce(() -> ledger.write(work));
  }

  private SessionRecordWriter createWriter(Transaction transaction, AgentEvent.Origin origin)
      throws IOException {
    return new SessionRecordWriter(transaction, via, origin, nameSanitizer);
  }

  @Override
  public void recordPrompt(
      AgentEvent.Origin origin,
      @Nullable String id,
      JsonSpan text,
      @Nullable String workingDirectory,
      MessageAuthor author)
      throws IOException {
    recordMessage(author, origin, id, text, contentFactory.createMessage(text, workingDirectory));
  }

  @Override
  public void recordReply(AgentEvent.Origin origin, @Nullable String id, JsonSpan text)
      throws IOException {
    recordMessage(null, origin, id, text, contentFactory.createMessage(text, null));
  }

  /**
   * @param author null for a reply
   */
  private void recordMessage(
      @Nullable MessageAuthor author,
      AgentEvent.Origin origin,
      @Nullable String id,
      JsonSpan text,
      Content content)
      throws IOException {
    Digest textHash = AgentEvent.hashText(text.getLeadingText());
    writeWithRetry(transaction -> {
      SessionRecordWriter writer = createWriter(transaction, origin);
      // Sub-agents of one turn often end with the same text, which the main agent then repeats.
      String keyPrefix =
          HookEventDeduplicator.getKeyPrefix(
                  author == null
                      ? ImportRecorder.REPLY_KEY_PREFIX
                      : ImportRecorder.PROMPT_KEY_PREFIX,
                  textHash,
                  writer)
              + (writer.subAgent == null ? "" : writer.subAgent + "/");
      String key =
          id == null
              ? findUnusedKey(writer, keyPrefix)
              : keyPrefix + writer.resolveName(AgentEvent.Identity.of(id));
      if (key == null || writer.findByKey(key) != null) {
        return false;
      }
      return (author != null
              ? writer.recordPrompt(key, author, content)
              : writer.recordReply(key, writer.getAgentActor(), content))
          .isAccepted();
    });
  }

  /**
   * Returns the next unused key with {@code keyPrefix}. Returns null if the session's last entry
   * has the same text, which indicates a duplicate delivery.
   */
  private static @Nullable String findUnusedKey(SessionRecordWriter writer, String keyPrefix) {
    int count =
        SessionRecordWriter.countOccurrences(index -> writer.findByKey(keyPrefix + index) != null);
    RecordRow last = count == 0 ? null : writer.findByKey(keyPrefix + (count - 1));
    boolean isRepeated =
        last != null
            && writer
                .ledger
                .findEntries(Filter.ALL.withLabel(Facet.SESSION, writer.session).withLimit(1))
                .contains(writer.ledger.getEntryNumber(last));
    return isRepeated ? null : keyPrefix + count;
  }

  @Override
  public Admission beginCall(ToolCall call) throws IOException {
    return beginCall(call, null);
  }

  /**
   * Begins {@code call}, and stores {@code maskedContent} for it if that is not null. The policy
   * evaluates the unmasked input.
   */
  Admission beginCall(ToolCall call, @Nullable Content maskedContent) throws IOException {
    PolicyEnforcer.PolicyEvaluation evaluation = policyEnforcer.evaluatePolicy(call);
    Content content =
        maskedContent != null
            ? maskedContent
            : contentFactory.createInput(call.input(), call.workingDirectory());
    PolicyEnforcer.EvaluatedCall evaluated =
        evaluation == null
            ? null
            : policyEnforcer.createEvaluatedCall(
                call, evaluation, content, maskedContent != null || content.wasRedacted());
    return writeWithRetry(transaction -> {
      SessionRecordWriter writer = createWriter(transaction, call.origin());
      if (evaluated != null) {
        return policyEnforcer.admitCall(writer, evaluated);
      }
      var occurrences = new RecordedCallMatcher(writer, call, () -> content);
      if (call.hasFlag(ToolCall.Flag.NESTED)
          ? occurrences.findNewestOpenIndex() < 0
          : occurrences.findRepeatedStart(content) < 0) {
        writer.recordObservedCall(
            call.tool(),
            SessionRecordWriter.createCallParams(content).build(),
            SessionRecordWriter.CALL_KEY_PREFIX + occurrences.getNextName(),
            content);
      }
      return Admission.ALLOWED;
    });
  }

  @Override
  public Admission awaitApproval(Admission admission, BooleanSupplier isCancelled)
      throws IOException {
    return ApprovalWaiter.awaitApproval(admission, isCancelled, this::pollHeldCall);
  }

  /** Polls briefly for an approval, and resolves the call if it is no longer pending. */
  Admission pollHeldCall(Admission.HeldCall heldCall, BooleanSupplier isCancelled)
      throws IOException {
    DecidedCall decided = policyEnforcer.pollForApproval(heldCall.id(), isCancelled);
    // Evaluated outside the transaction, since the supplier may write to a client.
    boolean wasCancelled = decided != null && isCancelled.getAsBoolean();
    return decided == null
        ? new Admission(null, heldCall)
        : writeWithRetry(transaction ->
            policyEnforcer.resolveHeldCall(
                createWriter(transaction, heldCall.origin()), decided, wasCancelled));
  }

  @Override
  public void endCall(ToolCall call, CallResult result) throws IOException {
    endCall(call, null, result);
  }

  void endCall(ToolCall call, @Nullable Content maskedContent, CallResult result)
      throws IOException {
    Outcome outcome = result.outcome();
    Content outputContent = contentFactory.createOutput(result);
    Supplier<Content> inputContent =
        () ->
            maskedContent != null
                ? maskedContent
                : contentFactory.createInput(call.input(), call.workingDirectory());
    writeWithRetry(transaction -> {
      SessionRecordWriter writer = createWriter(transaction, call.origin());
      var occurrences = new RecordedCallMatcher(writer, call, inputContent);
      int open = occurrences.findNewestOpenIndex();
      if ((open < 0 || !call.hasId()) && occurrences.hasEnded(outcome)) {
        return false;
      }
      String name = open < 0 ? occurrences.getNextName() : occurrences.getName(open);
      RecordRow action =
          open < 0
              ? recordLateCall(writer, call, inputContent.get(), name)
              : requireNonNull(occurrences.findAction(open));
      if (outcome == Outcome.OPEN) {
        writer.recordOpenOutput(
            action, SessionRecordWriter.OUTPUT_KEY_PREFIX + name, outputContent);
      } else {
        writer.recordOutcome(
            action,
            outcome,
            result.isDeniedByUser(),
            SessionRecordWriter.OUTCOME_KEY_PREFIX + name,
            outputContent);
      }
      return true;
    });
  }

  @Override
  public List<OpenCall> findOpenCalls(AgentEvent.Origin origin) throws IOException {
    Instant since = ledger.getOptions().clock().instant().minus(OPEN_CALL_AGE_MAX);
    // A session's name can depend on the ledger's keyed hash, which only a transaction has.
    return writeWithRetry(transaction -> {
      SessionRecordWriter writer = createWriter(transaction, origin);
      Filter open =
          writer
              .createSessionFilter(Kind.ACTION)
              .withLabel(Facet.OUTCOME, Outcome.OPEN.getJsonName());
      var calls = new ArrayList<OpenCall>();
      for (long n : transaction.findEntries(open.withTimeRange(since, null))) {
        Entry entry = transaction.readEntry(n);
        RecordProvenance source = SessionRecordWriter.getSource(entry);
        if (source.via().equals(via) && Objects.equals(source.agent(), writer.subAgent)) {
          String name = writer.getCallName(requireNonNull(transaction.findRowAt(n)));
          calls.add(new OpenCall(name, entry.getOccurrenceTime()));
        }
      }
      return calls;
    });
  }

  @Override
  public void endOpenCalls(List<AgentEvent> outcomes) throws IOException {
    writeWithRetry(transaction -> {
      for (AgentEvent event : outcomes) {
        SessionRecordWriter writer = createWriter(transaction, event.origin());
        if (event instanceof AgentEvent.InnerCallError error) {
          OutcomeRecorder.recordInnerCallError(writer, error, error.content());
        } else if (event instanceof AgentEvent.CallEvent outcome) {
          String name = writer.resolveName(outcome.call());
          RecordRow action = writer.findByKey(SessionRecordWriter.CALL_KEY_PREFIX + name);
          if (action != null && action.isOpen()) {
            new OutcomeRecorder(writer, action, name)
                .recordEvent(outcome, UnaryOperator.identity());
          }
        }
      }
      return true;
    });
  }

  @Override
  public ContentFactory getContentFactory() {
    return contentFactory;
  }

  private RecordRow recordLateCall(
      SessionRecordWriter writer, ToolCall call, Content content, String name) throws IOException {
    return writer.recordObservedCall(
        call.tool(),
        SessionRecordWriter.createCallParams(content)
            .put(RecordedCallMatcher.LATE_PARAM, true)
            .build(),
        SessionRecordWriter.CALL_KEY_PREFIX + name,
        content);
  }
}
