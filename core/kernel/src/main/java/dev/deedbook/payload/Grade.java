package dev.deedbook.payload;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import java.math.BigDecimal;

/** The outcome of an evaluation. Only {@link #PASSED} is a pass. */
public sealed interface Grade {
  Grade PASSED = Categorical.PASSED;
  Grade FAILED = Categorical.FAILED;

  /** Returns the text that the specification's queries print. */
  String toQueryString();

  /** Returns the text for display, such as "not run" or "scored 0.95". */
  String toDisplayString();

  Json toJson();

  /** An outcome with no number. All but the first two need an evaluation with a decider. */
  enum Categorical implements Grade, JsonEnum.SnakeCase {
    PASSED,
    FAILED,
    BLOCKED,
    INSUFFICIENT,
    STALE,
    NOT_RUN;

    @Override
    public String toQueryString() {
      return getJsonName();
    }

    @Override
    public String toDisplayString() {
      return getJsonName().replace('_', ' ');
    }

    @Override
    public Json toJson() {
      return Json.of(getJsonName());
    }
  }

  /** The number {@code value} × 10<sup>−scale</sup>. */
  record Score(long value, int scale) implements Grade {
    public static final int SCALE_MAX = 12;
    private static final long VALUE_MAX = (1L << 53) - 1;

    public Score {
      if (value < -VALUE_MAX || value > VALUE_MAX || scale < 0 || scale > SCALE_MAX) {
        throw new JsonException(
            "a score needs a value within ±(2^53 − 1) and a scale from 0 to " + SCALE_MAX);
      }
    }

    @Override
    public String toDisplayString() {
      return "scored " + toBigDecimal().toPlainString();
    }

    public BigDecimal toBigDecimal() {
      return BigDecimal.valueOf(value, scale);
    }

    @Override
    public String toQueryString() {
      return "scored " + value + "e-" + scale;
    }

    @Override
    public Json toJson() {
      return Json.newObject()
          .put("scored", Json.newObject().put("scale", scale).put("value", value))
          .build();
    }
  }
}
