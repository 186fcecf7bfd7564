package dev.deedbook.redact;

import static java.util.Objects.requireNonNull;

import java.util.regex.Matcher;

/**
 * Finds the body of a private key from its first line, its last line or the start of its encoding.
 * It masks only words in base64, so a command between two markers stays.
 */
enum PrivateKeyRule implements SecretRule {
  /** The label of a PEM marker. */
  MARKER,
  /** The start of a key's DER or OpenSSH encoding, or of a whole PEM file, in base64. */
  ENCODING,
  PUTTY;

  private static final String BASE64_PUNCTUATION = "+/=";
  private static final int WORD_LENGTH_MIN = 16;

  private static final LazyPattern BEGIN_OR_END =
      new LazyPattern(
          "(?:(?<=(BEGIN) [A-Z0-9 ]{0,20})|(?<=END [A-Z0-9 ]{0,20}))(?:PRIVATE KEY(?: BLOCK)?+|Static key V1) ?+-{4,5}+");
  private static final LazyPattern ENCODING_START =
      new LazyPattern(
          "MII[\\w+/]{3}(?:IBAAK|IBADAN)|MIG[\\w+/]Ag(?:EAMB|EBB)|MH[cQ]CAQEE|MC4CAQAwBQ|b3BlbnNzaC1rZXktdjE"
              + "|LS0tLS1CRUdJTi[\\w+/]{0,16}?(?:UFJJVkFUR|BSSVZBVE|QUklWQVRF)");
  private static final LazyPattern HEADER =
      new LazyPattern("(?:Proc-Type|DEK-Info|Version|Comment): ");

  /** What a string literal or a comment puts around a line of a key. */
  private static final LazyPattern LINE_SUFFIX =
      new LazyPattern("(?:\\\\[rn]|[\"',;)+.\\\\ \\t]){0,12}+");

  static void register(KeywordIndex<SecretRule> index) {
    index.add("PRIVATE KEY", MARKER);
    index.add("Static key V1", MARKER);
    index.addAll("MII MIG MHcCAQEE MHQCAQEE MC4CAQAw b3BlbnNz LS0tLS1CRUdJTi", ENCODING);
    index.add("Private-Lines:", PUTTY);
  }

  @Override
  public void apply(ScanContext scan, int start, int end) {
    if (start < scan.privateKeyEnd) {
      return;
    }
    switch (this) {
      case MARKER -> {
        Matcher marker =
            scan.charAt(start - 1) == ' ' ? BEGIN_OR_END.matchAt(scan.text, start) : null;
        if (marker != null && marker.group(1) != null) {
          maskFollowing(scan, marker.end());
        } else if (marker != null) {
          maskPreceding(scan, start);
        }
      }
      case ENCODING -> {
        if (scan.charAt(start) != 'm'
            && scan.isWordStart(start)
            && ENCODING_START.matchAt(scan.text, start) != null) {
          maskFollowing(scan, start);
        }
      }
      case PUTTY -> maskFollowing(scan, scan.skipWord(scan.skipSpaces(end), "", 4));
    }
  }

  private static void maskFollowing(ScanContext scan, int start) {
    int index = start;
    // A key in an environment variable can have spaces in place of its line ends.
    while (true) {
      int wordStart = scan.skipSpaces(index);
      int wordEnd = scan.skipWord(wordStart, BASE64_PUNCTUATION, Integer.MAX_VALUE);
      boolean isLast = scan.text.startsWith("-----END", scan.skipSpaces(wordEnd));
      if (wordEnd == wordStart
          || (wordEnd - wordStart < WORD_LENGTH_MIN && !isLast)
          || !maskWord(scan, wordStart, wordEnd)) {
        break;
      }
      index = wordEnd;
    }
    scan.privateKeyEnd = index;
    PrefixedLine line = PrefixedLine.findEnclosing(scan.text, index);
    if (requireNonNull(LINE_SUFFIX.matchAt(scan.text, index)).end() < line.end()) {
      return;
    }
    while ((line = line.findNext()) != null
        && (line.isEmpty()
            || HEADER.matchAt(scan.text, line.contentStart()) != null
            || maskLine(scan, line))) {
      scan.privateKeyEnd = line.end();
    }
  }

  private static void maskPreceding(ScanContext scan, int index) {
    PrefixedLine line = PrefixedLine.findEnclosing(scan.text, index).findPrevious();
    while (line != null && line.start() >= scan.privateKeyEnd && maskLine(scan, line)) {
      line = line.findPrevious();
    }
    scan.privateKeyEnd = index;
  }

  /** Returns whether the line is one word in base64. */
  private static boolean maskLine(ScanContext scan, PrefixedLine line) {
    int start = line.contentStart();
    while (start < line.end() && "\"'#*. ".indexOf(scan.charAt(start)) >= 0) {
      start++;
    }
    if (scan.text.startsWith("// ", start) || scan.text.startsWith(Redactor.MASK, start)) {
      start += scan.charAt(start) == '/' ? 3 : Redactor.MASK.length();
    }
    int end = scan.skipWord(start, BASE64_PUNCTUATION, Integer.MAX_VALUE);
    // grep prints "name-" or "name:" before a line of a file that has no directory or extension.
    int nameEnd = scan.skipWord(end, "_", 200);
    if (scan.charAt(nameEnd) == '-' || scan.charAt(nameEnd) == ':') {
      start = nameEnd + 1;
      end = scan.skipWord(start, BASE64_PUNCTUATION, Integer.MAX_VALUE);
      if (end - start < WORD_LENGTH_MIN) {
        return false;
      }
    }
    boolean isBase64 = requireNonNull(LINE_SUFFIX.matchAt(scan.text, end)).end() >= line.end();
    if (isBase64) {
      maskWord(scan, start, end);
    }
    return isBase64;
  }

  /** Returns false, and masks nothing, for a word such as a command's name or a path. */
  private static boolean maskWord(ScanContext scan, int start, int end) {
    String word = scan.text.substring(start, end);
    boolean isEncoded =
        !word.equals("EOF")
            && (Ascii.containsRange(word, 'A', 'Z')
                || word.endsWith("=")
                || ValueHeuristics.isRandom(word));
    if (isEncoded) {
      scan.mask(start, end);
    }
    return isEncoded;
  }
}
