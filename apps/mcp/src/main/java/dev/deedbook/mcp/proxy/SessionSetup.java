package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import dev.deedbook.mcp.JsonRpc;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The requests that configured a session. A client on stdio cannot learn that its HTTP session was
 * replaced, so the proxy repeats them in the new one. Thread-safe.
 */
final class SessionSetup {
  private static final String SUBSCRIPTION_KEY_PREFIX = "subscription ";

  final JsonSpan initializeRequest;
  private final Map<String, JsonSpan> requestsBySetting = new LinkedHashMap<>();

  SessionSetup(JsonSpan initializeRequest) {
    this.initializeRequest = initializeRequest;
  }

  /** Stores a successful {@code request} if it changed the session's settings. */
  synchronized void recordRequest(JsonSpan request) {
    switch (JsonRpc.getMethod(request)) {
      case "logging/setLevel" -> requestsBySetting.put("log level", request);
      case "resources/subscribe" -> requestsBySetting.put(getSubscriptionKey(request), request);
      case "resources/unsubscribe" -> requestsBySetting.remove(getSubscriptionKey(request));
      default -> {}
    }
  }

  synchronized List<JsonSpan> getSettingRequests() {
    return List.copyOf(requestsBySetting.values());
  }

  private static String getSubscriptionKey(JsonSpan request) {
    return SUBSCRIPTION_KEY_PREFIX + request.get("params").get("uri").textOrEmpty();
  }
}
