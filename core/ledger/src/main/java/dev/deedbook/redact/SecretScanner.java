package dev.deedbook.redact;

import java.util.BitSet;

/**
 * Finds the built-in shapes of secrets. One pass finds the keywords of all rules, and a rule runs
 * only at its own keywords. Rules never see colour codes. A string literal that has a keyword and
 * backslash escapes is decoded and scanned again, so no rule deals with escapes either.
 */
final class SecretScanner {
  private static final int ESCAPE_DEPTH_MAX = 3;
  private static final KeywordIndex<SecretRule> RULES = new KeywordIndex<>();

  static {
    TokenRule.register(RULES);
    PrivateKeyRule.register(RULES);
    PatternRule.register(RULES);
    CommandFlagRule.register(RULES);
    StandardInputRule.register(RULES);
    KubernetesSecretRule.register(RULES);
    SecretManagerRule.register(RULES);
    AssignmentRule.register(RULES);
    // These escapes can split a keyword, so each is a reason to decode.
    RULES.addAll("\\u00 \\x1b[ \\033[ \\e[ \\/\\/", (_, _, _) -> {});
  }

  private SecretScanner() {}

  /** Returns the indexes of the characters of all secrets in {@code text}. */
  static BitSet findSecrets(String text) {
    return findSecrets(text, 0);
  }

  private static BitSet findSecrets(String source, int escapeDepth) {
    var decoded = new DecodedText(source);
    var scan = new ScanContext(decoded);
    String text = scan.text;
    int literalEnd = escapeDepth == ESCAPE_DEPTH_MAX ? text.length() : 0;
    byte[] bytes = KeywordIndex.toBytes(text);
    for (int i = RULES.findCandidate(bytes, 0); i >= 0; i = RULES.findCandidate(bytes, i + 1)) {
      for (var entry = RULES.getChain(bytes, i); entry != null; entry = entry.next) {
        if (entry.occursAt(text, i)) {
          if (i >= literalEnd) {
            literalEnd = scanEscapedLiteral(scan, literalEnd, i, escapeDepth);
          }
          if (!scan.masks.get(i)) {
            entry.value.apply(scan, i, i + entry.keyword.length());
          }
        }
      }
    }
    TokenRule.markUnknownVendors(scan);
    if (text.length() == source.length()) {
      return scan.masks;
    }
    var sourceMasks = new BitSet(0);
    decoded.copyMasksToSource(scan.masks, false, sourceMasks);
    return sourceMasks;
  }

  /**
   * Scans the decoded form of the text around {@code index}, up to the nearest unescaped double
   * quotes or line ends, and returns the end of that range.
   */
  private static int scanEscapedLiteral(
      ScanContext scan, int startMin, int index, int escapeDepth) {
    String text = scan.text;
    int start = index;
    while (start > startMin && !isLiteralDelimiter(scan, start - 1)) {
      start--;
    }
    int end = index + 1;
    while (end < text.length() && !isLiteralDelimiter(scan, end)) {
      end++;
    }
    if (text.indexOf('\\', start, end) >= 0) {
      var literal = new DecodedText(text, start, end);
      if (literal.text.length() < end - start) {
        literal.copyMasksToSource(findSecrets(literal.text, escapeDepth + 1), true, scan.masks);
      }
    }
    return end;
  }

  private static boolean isLiteralDelimiter(ScanContext scan, int index) {
    char c = scan.text.charAt(index);
    if (c != '"') {
      return c == '\n';
    }
    int backslashCount = 0;
    while (scan.charAt(index - 1 - backslashCount) == '\\') {
      backslashCount++;
    }
    return backslashCount % 2 == 0;
  }
}
