package dev.deedbook.redact;

import java.util.List;
import java.util.regex.Matcher;

/** Finds a secret that a command reads from a pipe, a here-string or a here-document. */
final class StandardInputRule implements SecretRule {
  private static final String KEYWORDS =
      "password-stdin --stdin --with-token --with-api-key passphrase-fd chpasswd smbpasswd kinit cryptsetup --data-file=-";

  /** An echo or printf whose output goes to the command that ends the searched range. */
  private static final LazyPattern PRODUCER =
      new LazyPattern(
          "\\b(?:echo(?: -[neE]++)*+|printf(?: [\"']?+%s(?:\\\\n)?+[\"']?+)?+) ++(?=(?:\"[^\"]*+\"|'[^']*+'|[^\\s|;&]++) *+\\|[^|;&]*+$)");

  private static final LazyPattern REDIRECTION =
      new LazyPattern("[^\\n|;&<]{0,200}+<<(?:(<) *+|-?+ *+[\"']?+(\\w++)[\"']?+(?=\\r?+\\n))");

  static void register(KeywordIndex<SecretRule> index) {
    var rule = new StandardInputRule();
    index.addAll(KEYWORDS, rule);
    for (String command :
        List.of(
            "sudo -S",
            "sudo -kS",
            "secret set",
            "secret put",
            "secret create",
            "env add",
            "vault login",
            "| passwd",
            "| base64")) {
      index.add(command, rule);
    }
  }

  @Override
  public void apply(ScanContext scan, int start, int end) {
    String text = scan.text;
    int lineStart = PrefixedLine.findStart(text, start);
    // Other programs than passwd read ordinary data after --stdin.
    if (text.startsWith("sudo -s", start)
        || (text.startsWith("--stdin", start) && text.indexOf("passwd", lineStart, start) < 0)) {
      return;
    }
    Matcher producer = PRODUCER.createMatcher(text).region(lineStart, end);
    boolean isEncoder = text.startsWith("| base64", start);
    if (text.indexOf('|', lineStart, end) >= 0 && producer.find()) {
      ValueSpan value = ValueSpan.read(scan, producer.end());
      int colon = text.indexOf(':', value.start(), value.end());
      if (!isEncoder) {
        (text.startsWith("chpasswd", start) && colon >= 0 ? value.startAt(colon + 1) : value)
            .mask(scan);
      } else if (colon >= 0
          && !text.startsWith(" -d", end)
          && SecretNameType.PROBABLE.isSecretValue(value.getText(scan))
          && scan.charAt(value.start()) != '{') {
        value.startAt(colon + 1).mask(scan);
      }
    }
    Matcher redirection = isEncoder ? null : REDIRECTION.matchAt(text, end);
    if (redirection != null && redirection.group(1) != null) {
      ValueSpan.read(scan, redirection.end()).mask(scan);
    } else if (redirection != null && !text.startsWith("sudo", start)) {
      PrefixedLine line = PrefixedLine.findEnclosing(text, redirection.end()).findNext();
      if (line != null && !line.getContent().equals(redirection.group(2))) {
        ValueSpan.read(scan, line.contentStart()).mask(scan);
      }
    }
  }
}
