package dev.deedbook.propose;

import dev.deedbook.crypto.Digest;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.payload.Requirement;
import dev.deedbook.record.Ref;
import org.jspecify.annotations.Nullable;

/** A requirement, which by default is user-authored and required for delivery. */
public final class RequirementDraft implements Draft {
  private final Digest request;
  private final String key;
  private final String description;
  private boolean required = true;
  private @Nullable String expectedEvidence;
  private Requirement.Provenance provenance = Requirement.Provenance.USER_AUTHORED;

  RequirementDraft(Digest request, String key, String description) {
    this.request = request;
    this.key = key;
    this.description = description;
  }

  public RequirementDraft required(boolean value) {
    required = value;
    return this;
  }

  public RequirementDraft expectedEvidence(@Nullable String text) {
    expectedEvidence = text;
    return this;
  }

  /**
   * Sets the provenance, which must match the author's role: see {@link Requirement.Provenance#of}.
   */
  public RequirementDraft provenance(Requirement.Provenance value) {
    provenance = value;
    return this;
  }

  @Override
  public Proposal by(String author) {
    return Proposal.of(
            author, new Requirement(key, description, required, expectedEvidence, provenance))
        .withRefs(Ref.cause(request));
  }
}
