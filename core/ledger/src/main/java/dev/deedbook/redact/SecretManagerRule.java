package dev.deedbook.redact;

import java.util.regex.Matcher;

/**
 * Masks the value in a secret manager's reply, where the member has a neutral name such as {@code
 * value} and only a marker near it says that it is a secret.
 *
 * @param marker the pattern that starts at the keyword
 * @param member the name and separator before the value, at most {@link #DISTANCE_MAX} from there
 */
record SecretManagerRule(LazyPattern marker, LazyPattern member, Extent extent)
    implements SecretRule {
  enum Extent {
    /** One value. */
    SCALAR,
    /** The values of a JSON object, or the second column of a table. */
    ENTRIES
  }

  private static final int DISTANCE_MAX = 1500;
  private static final LazyPattern ENTRY_NAME =
      new LazyPattern("[{,]?+ *+\"[^\"\\n]++\": *+|[\\w.-]++ {2,}+");

  static void register(KeywordIndex<SecretRule> index) {
    String value = "\\b[Vv]alue\"?+ ?+[:=] *+";
    // AWS Parameter Store, Azure Key Vault, 1Password, Terraform and Google Secret Manager.
    add(index, "SecureString", "SecureString(?=\"?+,?+\\r?+\\n|\",)", value, Extent.SCALAR);
    add(index, "vault.azure.net/secrets/", "[\\w./]++", value, Extent.SCALAR);
    add(index, "CONCEALED", "CONCEALED\"", value, Extent.SCALAR);
    add(index, "sensitive", "sensitive\": *+true", value, Extent.SCALAR);
    add(index, "/secrets/", "/secrets/[\\w-]++/versions/\\w++\"", "\"data\": *+", Extent.SCALAR);
    // Doppler, and HashiCorp Vault as JSON and as a table.
    add(
        index,
        "computed",
        "(?=computed\": *+\"[^\\n]*+\\n[^\\n]*\"(?:note|computedV|raw))",
        "(?:computed|raw)\": *+",
        Extent.SCALAR);
    add(
        index,
        "lease_duration",
        "lease_duration\"",
        "\"data\": *+(?=\\{(?![^{}]{0,100}?\"data\"))",
        Extent.ENTRIES);
    index.add(
        "= Data =",
        new SecretManagerRule(
            new LazyPattern("(?<===)="), new LazyPattern("--- ++-----"), Extent.ENTRIES));
  }

  private static void add(
      KeywordIndex<SecretRule> index, String keyword, String marker, String member, Extent extent) {
    index.add(
        keyword, new SecretManagerRule(new LazyPattern(marker), new LazyPattern(member), extent));
  }

  @Override
  public void apply(ScanContext scan, int start, int end) {
    Matcher markerMatch = start < scan.replyEnd ? null : marker.matchAt(scan.text, start);
    if (markerMatch == null) {
      return;
    }
    Matcher name =
        member
            .createMatcher(scan.text)
            .region(
                markerMatch.end(), Math.min(scan.text.length(), markerMatch.end() + DISTANCE_MAX));
    if (name.find()) {
      scan.replyEnd = name.start();
      if (extent == Extent.ENTRIES) {
        maskEntries(scan, name.end());
      } else {
        ValueSpan.read(scan, name.end()).mask(scan);
      }
    }
  }

  private static void maskEntries(ScanContext scan, int start) {
    int index = start;
    while (index < scan.text.length()) {
      int separatorEnd = scan.skipSpaces("{,".indexOf(scan.charAt(index)) >= 0 ? index + 1 : index);
      if (scan.charAt(separatorEnd) == '\n' || scan.charAt(separatorEnd) == '\r') {
        PrefixedLine next = PrefixedLine.findEnclosing(scan.text, separatorEnd).findNext();
        index = next == null ? scan.text.length() : next.contentStart();
      }
      Matcher name = ENTRY_NAME.matchAt(scan.text, index);
      if (name == null) {
        return;
      }
      ValueSpan value = ValueSpan.read(scan, name.end());
      if (value.isQuoted() || !name.group().contains("\"")) {
        value.mask(scan);
      }
      index =
          Math.max(value.end(), scan.masks.nextClearBit(value.start()))
              + (value.isQuoted() ? 1 : 0);
      scan.replyEnd = index;
    }
  }
}
