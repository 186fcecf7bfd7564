package dev.deedbook.redact;

/** Masks a YAML block scalar, line by line, so that prefixes and indentation stay. */
final class YamlBlockMasker {
  private YamlBlockMasker() {}

  /** Masks the lines that are indented further than {@code header}. */
  static void maskBlock(ScanContext scan, PrefixedLine header) {
    if (header.end() < scan.blockEnd) {
      return;
    }
    for (PrefixedLine line = header.findNext();
        line != null && (line.isEmpty() || line.indent() > header.indent());
        line = line.findNext()) {
      scan.maskLiteral(line.contentStart(), line.end());
      scan.blockEnd = line.end();
    }
  }
}
