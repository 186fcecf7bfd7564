package dev.deedbook.redact;

import java.util.regex.Matcher;

/** Masks the credentials in the value of an {@code Authorization} or {@code Cookie} header. */
final class HeaderValueMasker {
  private static final LazyPattern SCHEME =
      new LazyPattern(
          "(?i:bearer|basic|token|digest|negotiate|ntlm|oauth|bot|key|api-?key) ++|[A-Za-z][\\w-]{1,30}+ (?=[\\w+/=.:-]{16}|\\w++=)");
  private static final LazyPattern PARAMETER_NAME =
      new LazyPattern("(?:[;,] ?+)?+([\\w.$%-]++)=(?![=\\s\"']*+(?:\\s|$))");
  private static final LazyPattern PUBLIC_PARAMETER =
      new LazyPattern(
          "(?i)path|domain|expires|max-age|samesite|priority|realm|username|uri|qop|nc|algorithm|signedheaders");

  private HeaderValueMasker() {}

  static void markCredentials(SecretAssignment header, int index) {
    ScanContext scan = header.scan();
    ValueSpan value = ValueSpan.read(scan, index);
    if (value.isEmpty() || (!value.isQuoted() && header.isSearchPattern())) {
      return;
    }
    Matcher scheme =
        header.type() == SecretNameType.COOKIE ? null : SCHEME.matchAt(scan.text, value.start());
    int start = scheme == null ? value.start() : scheme.end();
    if (markParameters(scan, start)) {
      return;
    }
    if (scheme == null) {
      if (value.end() - value.start() >= 12
          || SecretNameType.PROBABLE.isSecretValue(value.getText(scan))) {
        header.markAssigned(value, false);
      }
    } else if (!Ascii.isQuote(scan.charAt(start))) {
      ValueSpan credential = ValueSpan.read(scan, start);
      String text = credential.getText(scan);
      if (!ValueHeuristics.isProse(text) && !text.equalsIgnoreCase("token")) {
        credential.mask(scan);
      }
    }
  }

  /** Returns whether a list of {@code name=value} pairs starts at {@code start}. */
  private static boolean markParameters(ScanContext scan, int start) {
    int index = start;
    for (Matcher name; (name = PARAMETER_NAME.matchAt(scan.text, index)) != null; ) {
      ValueSpan value = ValueSpan.read(scan, name.end());
      if (!PUBLIC_PARAMETER.matches(name.group(1))) {
        value.mask(scan);
      }
      index =
          Math.max(value.end(), scan.masks.nextClearBit(value.start()))
              + (value.isQuoted() ? 1 : 0);
      scan.nameEnd = index = Math.min(index, scan.text.length());
    }
    return index > start;
  }
}
