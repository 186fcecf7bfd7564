package dev.deedbook.activity;

import dev.deedbook.ledger.VerificationStatus;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The result of re-deriving a run's steps from its recorded outcomes. No task is executed.
 *
 * @param stepIndex the zero-based index of the first divergent step
 * @param rule the name of the violated rule
 * @param digest the digest of the steps, if they were reproduced
 * @param warnings why the evidence is not vouched for, although its steps were reproduced
 */
public record Rederivation(
    Outcome outcome,
    String reason,
    @Nullable Long stepIndex,
    @Nullable String rule,
    @Nullable String digest,
    List<String> warnings) {
  /** The three outcomes of TRACE 3.1.4, from best to worst. */
  public enum Outcome {
    REPRODUCED(VerificationStatus.CLEAN),
    NOT_ATTEMPTED(VerificationStatus.UNVOUCHED),
    DIVERGED(VerificationStatus.INVALID);

    private final VerificationStatus answer;

    Outcome(VerificationStatus answer) {
      this.answer = answer;
    }

    public int getExitCode() {
      return answer.getExitCode();
    }

    public String getLabel() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public static Rederivation createReproduced(String reason, String digest, List<String> warnings) {
    return new Rederivation(Outcome.REPRODUCED, reason, null, null, digest, warnings);
  }

  public static Rederivation notAttempted(String reason) {
    return new Rederivation(Outcome.NOT_ATTEMPTED, reason, null, null, null, List.of());
  }

  public static Rederivation createDiverged(String reason, @Nullable Long step, String rule) {
    return new Rederivation(Outcome.DIVERGED, reason, step, rule, null, List.of());
  }

  public boolean isReproduced() {
    return outcome == Outcome.REPRODUCED;
  }
}
