package dev.deedbook.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;

/** A small set of ASCII strings that a {@link JsonReader} matches without allocating. */
public final class JsonKeywords {
  private final String[] keywords;
  private final byte[][] quotedKeywords;

  public JsonKeywords(String... keywords) {
    this.keywords = keywords.clone();
    quotedKeywords = new byte[keywords.length][];
    for (int i = 0; i < keywords.length; i++) {
      quotedKeywords[i] = ('"' + keywords[i] + '"').getBytes(US_ASCII);
    }
  }

  /** Returns the JSON names of {@code constants}, indexed by ordinal. */
  public static JsonKeywords of(JsonEnum[] constants) {
    var keywords = new String[constants.length];
    for (int i = 0; i < keywords.length; i++) {
      keywords[i] = constants[i].getJsonName();
    }
    return new JsonKeywords(keywords);
  }

  String getKeyword(int index) {
    return keywords[index];
  }

  /** Reads a keyword, trying the most likely index first, and returns its index. */
  int read(JsonInput in, int likelyIndex, String errorPrefix) {
    in.peek();
    for (int attemptCount = 0, index = likelyIndex;
        attemptCount < quotedKeywords.length;
        attemptCount++, index++) {
      index = index == quotedKeywords.length ? 0 : index;
      if (in.tryConsumeBytes(quotedKeywords[index])) {
        return index;
      }
    }
    // The string can still be a keyword that is written with escapes.
    String text = StringScanner.read(in);
    int index = Arrays.asList(keywords).indexOf(text);
    if (index < 0) {
      throw in.createError(errorPrefix + JsonException.quoteExcerpt(text));
    }
    return index;
  }
}
