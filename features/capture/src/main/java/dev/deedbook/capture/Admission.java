package dev.deedbook.capture;

import dev.deedbook.crypto.Digest;
import dev.deedbook.event.AgentEvent;
import org.jspecify.annotations.Nullable;

/** The result of admitting a tool call before it runs: allowed, denied, or held for approval. */
public final class Admission {
  static final Admission ALLOWED = new Admission(null, null);

  private final @Nullable String denialReason;
  private final @Nullable HeldCall heldCall;

  /**
   * Identifies a held call. All other state is in the ledger, so any node of a service can resolve
   * it.
   */
  record HeldCall(Digest id, AgentEvent.Origin origin) {}

  Admission(@Nullable String denialReason, @Nullable HeldCall heldCall) {
    this.denialReason = denialReason;
    this.heldCall = heldCall;
  }

  /** Returns the reason for the denial, or null if the call is allowed or held. */
  public @Nullable String getDenialReason() {
    return denialReason;
  }

  /**
   * Returns the id to approve or refuse, or null if the call is not held. See {@link
   * Capture#awaitApproval}.
   */
  public @Nullable Digest getHeldCallId() {
    return heldCall == null ? null : heldCall.id;
  }

  @Nullable HeldCall getHeldCall() {
    return heldCall;
  }
}
