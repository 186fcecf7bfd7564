package dev.deedbook.redact;

/**
 * The extent of one value or command argument, without its quotes. It never includes a following
 * command, a command substitution or the next parameter.
 */
record ValueSpan(int start, int end, boolean isQuoted) {
  /** An unquoted value is read only this far until it is known to be a secret. */
  private static final int PREVIEW_LENGTH = 200;

  private static final LazyPattern SUBSTITUTION =
      new LazyPattern("\\$\\([a-z./][\\w./-]*+[ )]|`[a-z./][a-z0-9_./-]*+(?: |(?<![0-9])`)");

  /** Matches a following command or parameter, as opposed to an operator inside a password. */
  private static final LazyPattern NEXT_ITEM =
      new LazyPattern(
          "&&|\\|\\||[;|&,<>]++(?:[\\s\"'`\\\\)}\\]]|$|[\\w.-]++=)|;[A-Z][a-z]++(?: \\w++){1,3}+=|,[\\w-]++:|&amp;"
              + "|[;|&<>]++(?:[({$]|[.~]*+/|[a-z][a-z0-9_./-]++(?:[\\s;|&<>$\"'`)]|$))");

  private static final LazyPattern PUNCTUATED_SECRET =
      new LazyPattern("[;|)\\]}](?=\\w{0,40}\\d)[\\w!@#%^*+=-]{5,}+[\"']");
  private static final LazyPattern CONCATENATION =
      new LazyPattern("\\+(?: |[A-Za-z_.]++[ +(),;])|[\"'`] ?+\\+");

  private static final LazyPattern SHELL_OPERATOR =
      new LazyPattern("[\"'`] *+(?:;|&&|\\|) *+[a-z./|]");

  /** Returns the value at {@code index}, which is empty if none starts there. */
  static ValueSpan read(ScanContext scan, int index) {
    if (index >= scan.text.length()) {
      return new ValueSpan(scan.text.length(), scan.text.length(), false);
    }
    int quoteIndex = skipStringPrefix(scan, index);
    char quote = scan.charAt(quoteIndex);
    if (!Ascii.isQuote(quote)
        || (quote == '`' && SUBSTITUTION.matchAt(scan.text, quoteIndex) != null)) {
      return new ValueSpan(index, findUnquotedEnd(scan, index, index + PREVIEW_LENGTH), false);
    }
    boolean isTriple = scan.charAt(quoteIndex + 1) == quote && scan.charAt(quoteIndex + 2) == quote;
    int start = quoteIndex + (isTriple ? 3 : 1);
    // A quote that punctuation follows closes the string around the name.
    if ((" \t\r\n),;]}|".indexOf(scan.charAt(start)) >= 0
            && PUNCTUATED_SECRET.matchAt(scan.text, start) == null)
        || (!Ascii.isAlphanumeric(scan.charAt(start))
            && CONCATENATION.matchAt(scan.text, start) != null)) {
      return new ValueSpan(start, start, true);
    }
    for (int end = start; end < scan.text.length() && scan.charAt(end) != '\n'; end++) {
      char c = scan.charAt(end);
      if (c == quote
          || ((c == '$' || c == '`') && SUBSTITUTION.matchAt(scan.text, end) != null)
          || (Ascii.isQuote(c) && SHELL_OPERATOR.matchAt(scan.text, end) != null)) {
        return new ValueSpan(start, end, true);
      }
      end += c == '\\' && (quote != '\'' || Ascii.isAlphanumeric(scan.charAt(end + 2))) ? 1 : 0;
    }
    return new ValueSpan(start, findUnquotedEnd(scan, start, start + PREVIEW_LENGTH), false);
  }

  private static int skipStringPrefix(ScanContext scan, int index) {
    return "bruN@$".indexOf(scan.charAt(index)) >= 0 && Ascii.isQuote(scan.charAt(index + 1))
        ? index + 1
        : index;
  }

  private static int findUnquotedEnd(ScanContext scan, int start, int limit) {
    int end = start;
    int bracketDepth = 0;
    for (; end < limit; end++) {
      char c = scan.charAt(end);
      if (Ascii.isAlphanumeric(c)) {
        continue;
      }
      bracketDepth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
      char next = scan.charAt(end + 1);
      boolean isEnd =
          switch (c) {
            case ';', '|', '&', ',', '<', '>' -> NEXT_ITEM.matchAt(scan.text, end) != null;
            case '"', '`' -> true;
            case '\'' -> !Ascii.isAlphanumeric(next);
            case '\\' -> next <= ' ' || "nrtux\"'\\/".indexOf(next) >= 0;
            case '$' -> end > start && SUBSTITUTION.matchAt(scan.text, end) != null;
            case ')', ']', '}' -> bracketDepth < 0 && !Ascii.isWordCharacter(next, "!@#$%^*_");
            default -> c <= ' ';
          };
      if (isEnd) {
        break;
      }
    }
    return end;
  }

  boolean isEmpty() {
    return end <= start;
  }

  String getText(ScanContext scan) {
    return scan.text.substring(start, end);
  }

  /** Returns the part from {@code index} on. */
  ValueSpan startAt(int index) {
    return new ValueSpan(Math.min(index, end), end, isQuoted);
  }

  /** Masks the whole value, unless it is a placeholder. */
  void mask(ScanContext scan) {
    boolean isTruncated = !isQuoted && end - start >= PREVIEW_LENGTH / 2;
    // Single quotes do not expand a variable.
    boolean isLiteralDollar =
        scan.text.startsWith("'$", start - 1) && Ascii.isLowerCase(scan.charAt(start + 1));
    if (!isEmpty() && (isLiteralDollar || !ValueHeuristics.isPlaceholder(getText(scan)))) {
      scan.mask(start, isTruncated ? findUnquotedEnd(scan, start, scan.text.length()) : end);
    }
  }
}
