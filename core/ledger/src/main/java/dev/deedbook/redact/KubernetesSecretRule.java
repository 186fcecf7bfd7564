package dev.deedbook.redact;

import java.util.regex.Matcher;

/** Masks the values under {@code data} and {@code stringData} of a Secret, in YAML or JSON. */
final class KubernetesSecretRule implements SecretRule {
  private static final LazyPattern KIND = new LazyPattern("kind\"?+: *+[\"']?+Secret(?!\\w)");
  private static final LazyPattern DATA =
      new LazyPattern("\"?+(?:data|stringData)\"?+: *+\\{?+ *+(?![^\\r\\n])");
  private static final LazyPattern ENTRY_NAME =
      new LazyPattern("[{,]?+ *+[\"']?+[\\w.-]++[\"']?+: *+");
  private static final LazyPattern INLINE_DATA =
      new LazyPattern("\"(?:data|stringData)\": *+(?=\\{\")");

  /** How far the data can be from the kind in JSON on one line. */
  private static final int INLINE_DISTANCE_MAX = 20_000;

  static void register(KeywordIndex<SecretRule> index) {
    index.addAll("kind: kind\": kind\\", new KubernetesSecretRule());
  }

  @Override
  public void apply(ScanContext scan, int start, int end) {
    if (start < scan.manifestEnd || KIND.matchAt(scan.text, start) == null) {
      return;
    }
    PrefixedLine kind = PrefixedLine.findEnclosing(scan.text, start);
    if (kind.contentStart() < start - 1) {
      maskInlineData(scan, start);
      return;
    }
    PrefixedLine line = kind;
    for (PrefixedLine previous = kind.findPrevious();
        !startsListItem(line, kind)
            && previous != null
            && previous.start() >= scan.manifestEnd
            && isInManifest(previous, kind);
        previous = previous.findPrevious()) {
      line = previous;
    }
    boolean isInData = false;
    do {
      if (line.indent() == kind.indent() && !line.isEmpty()) {
        isInData = DATA.matchAt(scan.text, line.contentStart()) != null;
      } else if (isInData) {
        maskEntry(scan, line);
      } else if (line.startsWith("{\"apiVersion\"")) {
        // kubectl repeats the manifest in its last-applied-configuration annotation.
        maskInlineData(scan, line.contentStart());
      }
      scan.manifestEnd = line.end();
      line = line.findNext();
    } while (line != null && isInManifest(line, kind) && !startsListItem(line, kind));
  }

  private static boolean isInManifest(PrefixedLine line, PrefixedLine kind) {
    return line.isEmpty()
        ? !line.text().startsWith("---", line.end() - 3)
        : line.indent() > kind.indent()
            || line.startsWith("#")
            || (line.indent() == kind.indent()
                && (line.start() == kind.start() || !line.startsWith("kind:")));
  }

  /** In a diff, the same marker is a removed line. A list item starts with its API version. */
  private static boolean startsListItem(PrefixedLine line, PrefixedLine kind) {
    return line.indent() == kind.indent()
        && line.text().startsWith("- apiVersion", line.contentStart() - 2);
  }

  private static void maskEntry(ScanContext scan, PrefixedLine line) {
    Matcher name = ENTRY_NAME.matchAt(scan.text, line.contentStart());
    if (name == null || line.end() <= scan.blockEnd) {
      return;
    }
    if ("|>".indexOf(scan.charAt(name.end())) >= 0) {
      YamlBlockMasker.maskBlock(scan, line);
    } else {
      ValueSpan.read(scan, name.end()).mask(scan);
    }
  }

  private static void maskInlineData(ScanContext scan, int index) {
    int end = Math.min(scan.text.length(), index + INLINE_DISTANCE_MAX);
    int start = Math.max(scan.manifestEnd, index - INLINE_DISTANCE_MAX);
    Matcher data = INLINE_DATA.createMatcher(scan.text).region(start, end);
    scan.manifestEnd = index;
    while (data.find()) {
      int entryStart = data.end();
      for (Matcher name;
          entryStart < end && (name = ENTRY_NAME.matchAt(scan.text, entryStart)) != null; ) {
        ValueSpan value = ValueSpan.read(scan, name.end());
        value.mask(scan);
        entryStart = Math.min(scan.text.length(), value.end() + 1);
      }
    }
    scan.manifestEnd = end;
  }
}
