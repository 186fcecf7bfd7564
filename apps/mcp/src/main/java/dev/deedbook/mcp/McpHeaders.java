package dev.deedbook.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.JsonException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP headers in which a request of revision 2026-07-28 mirrors its body. A gateway may route
 * or authorize by them, so a server must reject a request whose headers and body disagree.
 */
public final class McpHeaders {
  public static final String PROTOCOL_VERSION = "MCP-Protocol-Version";
  private static final String METHOD = "Mcp-Method";
  private static final String NAME = "Mcp-Name";
  private static final String BASE64_PREFIX = "=?base64?";
  private static final String BASE64_SUFFIX = "?=";

  /** Looks up a request's headers, case-insensitively. */
  public interface Lookup {
    /** One value for each occurrence of the header. */
    List<String> getValues(String name);
  }

  private McpHeaders() {}

  /** The headers to send with a message; none if its {@code _meta} states no protocol version. */
  public static Map<String, String> createHeaders(JsonSpan message) {
    Map<String, String> headers = getMirroredValues(message);
    String taskId = message.get("params").get("taskId").textOrNull();
    if (taskId != null && !headers.isEmpty()) {
      // The tasks extension routes by task id. The core protocol does not require it.
      headers.putIfAbsent(NAME, taskId);
    }
    headers.replaceAll((_, value) -> encodeValue(value));
    return headers;
  }

  /** Describes the first missing, repeated or mismatched header of a request; null if none is. */
  public static @Nullable String findMismatch(JsonSpan message, Lookup headers) {
    if (!JsonRpc.isRequest(message)) {
      // The revision defines no header requirements for notifications.
      return null;
    }
    for (Map.Entry<String, String> expected : getMirroredValues(message).entrySet()) {
      String name = expected.getKey();
      List<String> values = headers.getValues(name);
      if (values.size() != 1) {
        return "header " + name + " must occur once, but occurs " + values.size() + " times";
      }
      String value = values.getFirst();
      if (!isPrintableAscii(value)) {
        return "header " + name + " has characters outside printable ASCII";
      }
      // Comparing the encoded forms also rejects malformed Base64 and malformed UTF-8.
      boolean isEncoded = name.equals(NAME) && isEncoded(value);
      if (!value.equals(isEncoded ? encodeBase64(expected.getValue()) : expected.getValue())) {
        return "header "
            + name
            + " value "
            + JsonException.quoteExcerpt(value)
            + " does not match body value "
            + JsonException.quoteExcerpt(expected.getValue());
      }
    }
    return null;
  }

  /** Returns {@code value} itself if a header can carry it unambiguously, or its Base64 form. */
  public static String encodeValue(String value) {
    return value.equals(value.strip()) && isPrintableAscii(value) && !isEncoded(value)
        ? value
        : encodeBase64(value);
  }

  private static Map<String, String> getMirroredValues(JsonSpan message) {
    var values = new LinkedHashMap<String, String>();
    String version = JsonRpc.getProtocolVersion(message);
    if (version == null) {
      return values;
    }
    values.put(PROTOCOL_VERSION, version);
    values.put(METHOD, JsonRpc.getMethod(message));
    String name =
        switch (JsonRpc.getMethod(message)) {
          case "tools/call", "prompts/get" -> message.get("params").get("name").textOrNull();
          case "resources/read" -> message.get("params").get("uri").textOrNull();
          default -> null;
        };
    if (name != null) {
      values.put(NAME, name);
    }
    return values;
  }

  private static boolean isPrintableAscii(String value) {
    return value.chars().allMatch(c -> c >= ' ' && c <= '~');
  }

  private static boolean isEncoded(String value) {
    return value.startsWith(BASE64_PREFIX) && value.endsWith(BASE64_SUFFIX);
  }

  private static String encodeBase64(String value) {
    return BASE64_PREFIX
        + Base64.getEncoder().encodeToString(value.getBytes(UTF_8))
        + BASE64_SUFFIX;
  }
}
