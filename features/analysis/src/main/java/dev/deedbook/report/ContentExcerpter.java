package dev.deedbook.report;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** Truncates content for a page, or omits it. All content reaches the page through this class. */
final class ContentExcerpter {
  /**
   * The approximate total size of the content in a page, so that a long ledger still opens quickly.
   */
  private static final int PAGE_LENGTH_MAX = 24_000_000;

  private static final int EXCERPT_LENGTH_MIN = 200;
  private static final int EXCERPT_LENGTH_MAX = 4000;

  private final boolean isContentIncluded;
  private final int lengthLimit;

  ContentExcerpter(boolean isContentIncluded, int recordCount) {
    this.isContentIncluded = isContentIncluded;
    lengthLimit =
        Math.clamp(
            PAGE_LENGTH_MAX / Math.max(1, recordCount), EXCERPT_LENGTH_MIN, EXCERPT_LENGTH_MAX);
  }

  boolean includesContent() {
    return isContentIncluded;
  }

  String createExcerpt(Json content) {
    return isContentIncluded && !content.isNull() && !content.equals(JsonObject.EMPTY)
        ? createExcerpt(content.toIndentedString())
        : "";
  }

  String createExcerpt(@Nullable String content) {
    if (!isContentIncluded || content == null) {
      return "";
    }
    if (content.length() <= lengthLimit) {
      return content;
    }
    int end =
        Character.isHighSurrogate(content.charAt(lengthLimit - 1)) ? lengthLimit - 1 : lengthLimit;
    return content.substring(0, end) + "… [truncated]";
  }
}
