package dev.deedbook.entry;

/** The actor ids that capture uses. Each encodes a record's provenance, so receipts show it too. */
public final class CaptureActors {
  /** The id prefix of an actor in an imported transcript. */
  public static final String IMPORTED = "imported:";

  /** The id prefix of an actor that was captured live, without a policy. */
  public static final String OBSERVED = "observed:";

  /** The id prefix of an agent whose call a policy decided. */
  public static final String GOVERNED = "governed:";

  /** The id prefix of a person who approves held calls. */
  public static final String APPROVER = "approver:";

  /** The id suffix of the human user. */
  public static final String USER = "user";

  /** The id suffix of the stop hook that returns unsupported claims to an agent. */
  public static final String CLAIM_CHECK = "claim-check";

  /** The id suffix of the agent program, when it writes in the agent's role. */
  public static final String PROGRAM_NOTICE = "program-notice";

  /** Grants the capabilities that captured calls need. They allow everything. */
  public static final String OBSERVER = "deedbook:observed";

  /** Authors the requests that no person made: a sub-agent's task, or a placeholder. */
  public static final String DELEGATE = "deedbook:delegate";

  /** Authors the corrections of captured records. */
  public static final String CORRECTOR = "deedbook:corrector";

  /** Authors the notes on a session, such as its parent and the lines that were skipped. */
  public static final String IMPORTER = "deedbook:importer";

  /** Authors the policy query for a call. */
  public static final String POLICY = "deedbook:policy";

  /** Authors the policy's decision. */
  public static final String ENGINE = "deedbook:engine";

  /** Authors the refusal of a call that Deedbook blocked. */
  public static final String GATE = "deedbook:gate";

  private CaptureActors() {}

  /** Returns {@code actor} without its provenance prefix, such as "codex" for "observed:codex". */
  public static String stripPrefix(String actor) {
    return actor.substring(actor.indexOf(':') + 1);
  }
}
