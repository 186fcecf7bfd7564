package dev.deedbook.api.decisions;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.ValueParsers;
import dev.deedbook.check.Check;
import dev.deedbook.json.JsonException;
import dev.deedbook.payload.Grade;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of an evaluation: exactly one of the flags, or a score.
 *
 * @param score a decimal number; with {@code scale}, an integer to be divided by 10^scale
 */
@GenerateBuilder
public record EvaluationOutcome(
    boolean passed,
    boolean failed,
    boolean blocked,
    boolean insufficient,
    boolean stale,
    boolean notRun,
    @Nullable String score,
    @Nullable Long scale) {
  public static EvaluationOutcome fromPassed(boolean passed) {
    return new EvaluationOutcome(passed, !passed, false, false, false, false, null, null);
  }

  public static EvaluationOutcome fromScore(BigDecimal score) {
    return new EvaluationOutcome(
        false, false, false, false, false, false, score.toPlainString(), null);
  }

  /** Whether only the extended evaluation schema can hold it. */
  boolean needsExtendedSchema() {
    return blocked || insufficient || stale || notRun;
  }

  Grade toGrade(boolean requiresScale) {
    var grades = new ArrayList<Grade>();
    Map.of(
            Grade.Categorical.PASSED,
            passed,
            Grade.Categorical.FAILED,
            failed,
            Grade.Categorical.BLOCKED,
            blocked,
            Grade.Categorical.INSUFFICIENT,
            insufficient,
            Grade.Categorical.STALE,
            stale,
            Grade.Categorical.NOT_RUN,
            notRun)
        .forEach((mark, isSet) -> {
          if (isSet) {
            grades.add(mark);
          }
        });
    if (score != null) {
      grades.add(parseScore(score, requiresScale));
    }
    RequestChecks.require(
        grades.size() == 1,
        "give exactly one outcome: --passed, --failed, --score, --blocked, --insufficient, --stale or --not-run");
    return grades.getFirst();
  }

  private Grade.Score parseScore(String text, boolean requiresScale) {
    if (scale != null || requiresScale) {
      RequestChecks.requirePresent(scale, "scale");
      return new Grade.Score(
          ValueParsers.parseInteger("--score", text),
          (int) RequestChecks.requireInRange("scale", scale, 0, Grade.Score.SCALE_MAX, 0));
    }
    Grade.Score parsed = Check.parseScore(text);
    if (parsed == null) {
      throw new InvalidRequestException(
          "--score needs a number like 12.5, not " + JsonException.quoteExcerpt(text));
    }
    return parsed;
  }
}
