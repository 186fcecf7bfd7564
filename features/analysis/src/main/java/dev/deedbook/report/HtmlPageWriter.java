package dev.deedbook.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;

/** Combines the template, the styles, the scripts and the data into one HTML file. */
final class HtmlPageWriter {
  private static final List<String> STYLES =
      List.of("base.css", "overview.css", "lists.css", "lineage.css", "media.css");
  private static final List<String> SCRIPTS =
      List.of(
          "dom.js",
          "data.js",
          "items.js",
          "review.js",
          "overview.js",
          "sessions.js",
          "lineage.js",
          "requirements.js",
          "runs.js",
          "search.js",
          "main.js");
  private static final String DATA_PLACEHOLDER = "{{data}}";

  private HtmlPageWriter() {}

  static void write(Json data, OutputStream out) throws IOException {
    String style = concatenateResources(STYLES);
    String script = "\"use strict\";\n" + concatenateResources(SCRIPTS);
    String contentSecurityPolicy =
        "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; style-src "
            + formatCspHash(style)
            + "; script-src "
            + formatCspHash(script);
    String page =
        readResource("page.html")
            .replace("{{policy}}", contentSecurityPolicy)
            .replace("{{style}}", style)
            .replace("{{script}}", script);
    int placeholderIndex = page.indexOf(DATA_PLACEHOLDER);
    out.write(page.substring(0, placeholderIndex).getBytes(UTF_8));
    writeEscapedJson(data, out);
    out.write(page.substring(placeholderIndex + DATA_PLACEHOLDER.length()).getBytes(UTF_8));
  }

  /**
   * Writes {@code data} with each "&lt;" escaped. Only that character can end a script element, and
   * in JSON it occurs only inside strings.
   */
  private static void writeEscapedJson(Json data, OutputStream out) throws IOException {
    out.write(data.toString().replace("<", "\\u003c").getBytes(UTF_8));
  }

  private static String concatenateResources(List<String> names) throws IOException {
    var text = new StringBuilder();
    for (String name : names) {
      text.append(readResource(name));
    }
    return text.toString();
  }

  private static String formatCspHash(String inline) {
    return "'sha256-" + Base64.getEncoder().encodeToString(Digest.sha256(inline).toBytes()) + "'";
  }

  /**
   * Reads a resource with normalized line ends, since a browser hashes inline text with line feeds.
   */
  private static String readResource(String name) throws IOException {
    try (InputStream in = requireNonNull(HtmlPageWriter.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    }
  }
}
