package dev.deedbook.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.json.JsonException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Replaces secrets with {@value #MASK}, in text and at any depth of JSON, in time linear in the
 * input. Thread-safe.
 */
public final class Redactor {
  public static final String MASK = "[REDACTED]";

  /** Codex passes a patch where other calls have a command. */
  private static final String PATCH_START = "*** Begin Patch";

  private final List<UserPattern> userPatterns = new ArrayList<>();

  /**
   * Also redacts what {@code patterns} match: the first group that took part, or the whole match.
   */
  public Redactor(List<Pattern> patterns) {
    for (Pattern pattern : patterns) {
      userPatterns.add(new UserPattern(pattern));
    }
  }

  /** Returns {@code text} with its secrets masked. */
  public String redactText(String text) {
    return redactTextOrCommand(text, false);
  }

  /**
   * Redacts one JSON text. Every byte outside a redacted value stays as it was.
   *
   * @throws JsonException if {@code json} is not JSON
   */
  public byte[] redactJson(byte[] json) {
    return JsonRedactor.redact(this, json, 0);
  }

  /**
   * Masks an id that becomes part of a ledger's keys. Unlike that of {@link #redactText}, the
   * result is the same in every version.
   */
  public String redactIdentifier(String id) {
    var masks = new BitSet(0);
    IdentifierRules.markSecrets(id, masks);
    markUserPatterns(id, masks);
    return applyMasks(id, masks);
  }

  /** Whether {@code bytes}, which need not be JSON, contain anything that would be redacted. */
  public boolean containsSecret(byte[] bytes) {
    try {
      return !Arrays.equals(redactJson(bytes), bytes);
    } catch (JsonException _) {
      String text = new String(bytes, UTF_8);
      return !redactText(text).equals(text);
    }
  }

  /**
   * Whether two redacted texts can have the same original, as when one was stored under other rules
   * or patterns. It compares what lies before the first mask and after the last mask of either.
   */
  public static boolean mayHaveSameOriginal(String first, String second) {
    if (!first.contains(MASK) && !second.contains(MASK)) {
      return first.equals(second);
    }
    int prefixLength = Math.min(getPrefixLength(first), getPrefixLength(second));
    int suffixLength = Math.min(getSuffixLength(first), getSuffixLength(second));
    return first.regionMatches(0, second, 0, prefixLength)
        && first.regionMatches(
            first.length() - suffixLength, second, second.length() - suffixLength, suffixLength);
  }

  /** Excludes the character next to the mask, since a masked JSON number gains quotes. */
  private static int getPrefixLength(String text) {
    return text.contains(MASK) ? text.indexOf(MASK) - 1 : text.length();
  }

  private static int getSuffixLength(String text) {
    return text.contains(MASK)
        ? text.length() - text.lastIndexOf(MASK) - MASK.length() - 1
        : text.length();
  }

  String redactTextOrCommand(String text, boolean isCommand) {
    BitSet masks = SecretScanner.findSecrets(text);
    if (isCommand && !masks.isEmpty() && !text.startsWith(PATCH_START)) {
      ShellMaskTrimmer.trimMasks(text, masks);
    }
    markUserPatterns(text, masks);
    return applyMasks(text, masks);
  }

  private void markUserPatterns(String text, BitSet masks) {
    for (UserPattern pattern : userPatterns) {
      pattern.markMatches(text, masks);
    }
  }

  static String applyMasks(String text, BitSet masks) {
    if (masks.isEmpty()) {
      return text;
    }
    var redacted = new StringBuilder();
    int copiedEnd = 0;
    for (int start = masks.nextSetBit(0); start >= 0; start = masks.nextSetBit(copiedEnd)) {
      redacted.append(text, copiedEnd, start).append(MASK);
      copiedEnd = masks.nextClearBit(start);
    }
    return redacted.append(text, copiedEnd, text.length()).toString();
  }
}
