package dev.deedbook.api.hooks;

import static java.util.Objects.requireNonNull;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.LedgerAccess;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.capture.LedgerSpool;
import dev.deedbook.capture.Policy;
import dev.deedbook.capture.SpoolingCapture;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.hook.HookEvent;
import dev.deedbook.hook.HookSettings;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.store.Store;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Handles one {@link HookRequest}. A governed tool call that cannot be recorded is denied. */
final class HookHandler implements SpoolingCapture.Listener {
  /** For start-up, loading the policy and recording, in addition to the approval timeout. */
  private static final Duration PROCESSING_TIMEOUT = HookSettings.TIMEOUT_MARGIN.minusSeconds(3);

  /** For recording that a call was not approved. */
  private static final Duration DENIAL_TIMEOUT = Duration.ofSeconds(4);

  private final OperationContext context;
  private final HookRequest request;
  private final Agent installedAgent;

  /** The recording thread may still add to this after a timeout. */
  private final List<String> warnings = Collections.synchronizedList(new ArrayList<>());

  private volatile boolean needsUserAction;

  HookHandler(OperationContext context, HookRequest request) {
    this.context = context;
    this.request = request;
    installedAgent = HookSettingsLocator.getAgent(request.agent());
  }

  HookResult handleEvent() throws IOException {
    byte[] payload = request.event().readNBytes(HookEvent.BYTES_MAX + 1);
    if (payload.length > HookEvent.BYTES_MAX) {
      return rejectPayload(
          payload, "the payload is longer than " + (HookEvent.BYTES_MAX >> 20) + " MiB");
    }
    HookEvent event;
    try {
      event = new HookEvent(installedAgent, payload);
    } catch (JsonException e) {
      return rejectPayload(payload, String.valueOf(e.getMessage()));
    }
    boolean isGuard = event.precedesCall() && isGoverned();
    HookAdapter adapter = event.getAgent().getHookAdapter();
    boolean checksClaims = request.checkClaims() && event.isStop();
    if ((!event.isRecordable() && !checksClaims)
        || (!isGuard && !event.getAgent().equals(installedAgent) && hasOwnHooks(adapter))) {
      return createResult(null, ExitCodes.OK);
    }
    try {
      if (isGuard) {
        requireDependentHook(event);
      }
      String denial =
          isGuard ? recordBeforeDeadline(event) : recordEvent(event, () -> Duration.ZERO);
      if (denial != null) {
        return denyCall(adapter, event.getName(), "Deedbook denied this call. " + denial);
      }
    } catch (IOException | RuntimeException | Error e) {
      return reportFailure(
          adapter, event.getName(), isGuard, OperationException.translateException(e).getMessage());
    }
    // Any warning means that the reply is spooled, so the ledger does not have it.
    if (checksClaims && warnings.isEmpty()) {
      return checkClaims(event);
    }
    // A hook that was installed with --wait fails closed, even before its service has a policy.
    boolean failsClosed = event.precedesCall() && request.policyOptions().approvalTimeout() != null;
    JsonObject consent = isGuard || failsClosed ? adapter.createAllowResponse() : null;
    boolean warns = consent == null && needsUserAction && !failsClosed;
    return createResult(consent, warns ? adapter.getWarningExitCode() : ExitCodes.OK);
  }

  /** An outage ends by itself. Any other failure needs the user, whom only a warning reaches. */
  @Override
  public void onSpooled(IOException cause, boolean isKept) {
    warnings.add(
        SpoolingCapture.formatSpoolMessage(
            OperationException.translateException(cause).getMessage(), isKept));
    if (!isKept || cause instanceof LedgerException || cause instanceof FileSystemException) {
      needsUserAction = true;
    }
  }

  /** A service that was never reached may have a policy, so its calls count as governed. */
  private boolean isGoverned() {
    String address = context.getLedger().getServiceAddress();
    return request.policyOptions().policy() != null
        || (address != null && ServiceClient.mayHavePolicy(address, context.getHome()));
  }

  /**
   * Whether the agent also delivers the event through hooks of its own. Copilot's two kinds of hook
   * name tools differently, and have no id by which to deduplicate them.
   */
  private boolean hasOwnHooks(HookAdapter adapter) {
    return adapter.ownsSettingsFile()
        && (Files.exists(HookSettingsLocator.getProjectSettingsFile(context, adapter))
            || Files.exists(HookSettingsLocator.getUserSettingsFile(context, adapter)));
  }

  /** Fails if the hooks omit an event through which this call could bypass the policy. */
  private void requireDependentHook(HookEvent event) throws IOException {
    String requiredEvent = event.findDependentEvent();
    if (requiredEvent == null) {
      return;
    }
    HookAdapter adapter = event.getAgent().getHookAdapter();
    HookSettings hooks = HookSettingsLocator.createHookSettings(context);
    Path projectFile =
        new HookPaths(context, adapter, request.project())
            .getAgentDirectory()
            .resolve(adapter.getProjectSettings());
    for (Path file :
        List.of(projectFile, HookSettingsLocator.getUserSettingsFile(context, adapter))) {
      Json settings =
          Files.exists(file)
              ? JsonSpan.of(JsonWriter.encodeUtf8(TextFiles.read(file))).toJson()
              : Json.NULL;
      if (hooks.hasHook(settings, event.getName()) && !hooks.hasHook(settings, requiredEvent)) {
        throw new OperationFailedException(
            file + " has no hook on " + requiredEvent + ". Run `deedbook hook install` again");
      }
    }
  }

  /**
   * Some agents run a call when its hook times out, so the answer must come first even if the
   * ledger hangs. The agent's timer started with this process, so the deadline counts from then.
   */
  private @Nullable String recordBeforeDeadline(HookEvent event) throws IOException {
    Duration agentTimeout =
        event.getAgent().getHookAdapter().getDefaultTimeout().minus(HookSettings.TIMEOUT_MARGIN);
    Duration approvalTimeout =
        request
            .policyOptions()
            .resolveApprovalTimeout(
                selectShorter(agentTimeout, PolicyOptions.DEFAULT_APPROVAL_TIMEOUT));
    Supplier<Instant> startTime = request.startTime();
    Instant deadline =
        (startTime != null ? startTime.get() : Instant.now())
            .plus(approvalTimeout)
            .plus(PROCESSING_TIMEOUT);
    Supplier<Duration> remainingTimeout =
        () -> {
          Duration remaining = Duration.between(Instant.now(), deadline.minus(DENIAL_TIMEOUT));
          return remaining.isNegative() ? Duration.ZERO : selectShorter(remaining, approvalTimeout);
        };
    if (!Instant.now().isBefore(deadline)) {
      throw new IOException("the hook's start-up took longer than its timeout");
    }
    var task = new FutureTask<@Nullable String>(() -> recordEvent(event, remainingTimeout));
    Thread.ofPlatform().daemon().start(task);
    try {
      return task.get(Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw OperationException.translateException(requireNonNull(e.getCause()));
    } catch (TimeoutException | InterruptedException e) {
      throw new IOException("the ledger did not answer in time", e);
    }
  }

  private static Duration selectShorter(Duration first, Duration second) {
    return first.compareTo(second) < 0 ? first : second;
  }

  /** Returns why the call is denied, or null. */
  private @Nullable String recordEvent(HookEvent event, Supplier<Duration> approvalTimeout)
      throws IOException {
    var paths = new HookPaths(context, installedAgent.getHookAdapter(), request.project());
    try (Ledger ledger = openLedger(paths)) {
      Path previousDirectory = paths.findPreviousLedgerDirectory();
      if (previousDirectory != null) {
        new LedgerSpool(ledger).moveEventsFrom(previousDirectory);
      }
      Policy policy =
          event.precedesCall()
              ? request
                  .policyOptions()
                  .openPolicy(context, ledger.getRedactor(), paths::resolve, _ -> {})
              : null;
      return event.recordEvent(
          new SpoolingCapture(ledger, "hook", policy, approvalTimeout.get(), this));
    }
  }

  private Ledger openLedger(HookPaths paths) throws IOException {
    LedgerAccess access = context.getLedger();
    Store store =
        access.getAddress() != null
            ? access.openStore()
            : access.openStore(paths.getLedgerDirectory());
    return Ledger.open(store, access.createOptions());
  }

  /**
   * Makes the agent continue if its reply has an unsupported claim. After any failure, it stops.
   */
  private HookResult checkClaims(HookEvent event) {
    HookAdapter adapter = event.getAgent().getHookAdapter();
    try {
      var paths = new HookPaths(context, installedAgent.getHookAdapter(), request.project());
      try (Ledger ledger = openLedger(paths)) {
        String feedback =
            new StopHookReviewer(context, event).checkReply(ledger, paths.getAgentDirectory());
        return createResult(
            feedback == null ? null : adapter.createContinueResponse(feedback), ExitCodes.OK);
      }
    } catch (IOException | RuntimeException | Error e) {
      warnings.add(
          "the claims were not checked: " + OperationException.translateException(e).getMessage());
      return createResult(null, adapter.getWarningExitCode());
    }
  }

  private HookResult rejectPayload(byte[] payload, String cause) {
    boolean isGuard = isGoverned() && HookEvent.mayPrecedeCall(payload);
    return reportFailure(
        installedAgent.getHookAdapter(), "", isGuard, "the event cannot be read: " + cause);
  }

  private HookResult reportFailure(
      HookAdapter adapter, String eventName, boolean isGuard, String cause) {
    if (isGuard) {
      return denyCall(
          adapter, eventName, "Deedbook could not record this call, so it must not run: " + cause);
    }
    warnings.add("this event was not recorded: " + cause);
    return createResult(null, adapter.getWarningExitCode());
  }

  private HookResult denyCall(HookAdapter adapter, String eventName, String reason) {
    return new HookResult(
        adapter.createDenyResponse(eventName, reason),
        reason,
        List.copyOf(warnings),
        adapter.getDenialExitCode());
  }

  private HookResult createResult(@Nullable JsonObject response, int exitCode) {
    return new HookResult(response, null, List.copyOf(warnings), exitCode);
  }
}
