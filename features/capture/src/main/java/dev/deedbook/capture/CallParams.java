package dev.deedbook.capture;

/** The members of a captured Action's params, beside {@code content}. Each is true or absent. */
public final class CallParams {
  /** The model's provider ran the call. */
  public static final String HOSTED = "hosted";

  /** The Action is a placeholder for a call of which only the result is known. */
  public static final String PLACEHOLDER = "stand_in";

  /** The call fires no hook and has no effect of its own, so it needs no policy decision. */
  public static final String PASSIVE = "passive";

  private CallParams() {}
}
