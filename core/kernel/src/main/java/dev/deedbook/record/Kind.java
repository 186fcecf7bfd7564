package dev.deedbook.record;

import dev.deedbook.json.JsonEnum;

/** The kind of a record. */
public enum Kind implements JsonEnum {
  REQUEST,
  ACTION,
  RESPONSE,
  RESULT,
  SUMMARY,
  APPROVAL,
  CAPABILITY,
  USAGE,
  REFUSAL,
  VERDICT,
  PLAN,
  RETRACTION,
  CANDIDATE,
  EVALUATION,
  SELECTION,
  REQUIREMENT;

  /** Whether an author in this role may write a record of this kind. */
  public boolean allowsRole(Role role) {
    return switch (this) {
      case REQUEST, APPROVAL -> role == Role.USER;
      case ACTION, RESPONSE, SUMMARY, PLAN -> role == Role.PROVIDER;
      case RESULT -> role == Role.EXECUTOR;
      case CAPABILITY, REFUSAL -> role == Role.USER || role == Role.SYSTEM;
      case USAGE -> role == Role.PROVIDER || role == Role.SYSTEM;
      case VERDICT -> role == Role.VERIFIER;
      case RETRACTION, SELECTION, REQUIREMENT -> role != Role.EXECUTOR && role != Role.VERIFIER;
      case CANDIDATE, EVALUATION -> role != Role.VERIFIER;
    };
  }
}
