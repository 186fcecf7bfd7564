package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.remote.ServiceClient;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rejects cross-origin and DNS rebinding requests, by their Origin and Host headers. */
record OriginValidator(ServerSettings settings) {
  private static final Pattern LITERAL_ADDRESS =
      Pattern.compile("[0-9]{1,3}(\\.[0-9]{1,3}){3}|\\[[0-9A-Fa-f:.]+]");

  /**
   * Accepts only configured host names, since an attacker can resolve any other name to this
   * address.
   */
  void validateRequest(ServerExchange http) {
    String host = requireNonNullElse(http.getHeader("Host"), "");
    int colon = host.lastIndexOf(':');
    String name =
        (colon > host.lastIndexOf(']') ? host.substring(0, colon) : host).toLowerCase(Locale.ROOT);
    boolean isAllowedHost =
        name.equals("127.0.0.1")
            || settings.hosts().contains(name)
            || ServiceClient.isLoopback(name)
            || (!settings.address().getAddress().isLoopbackAddress()
                && LITERAL_ADDRESS.matcher(name).matches());
    if (!isAllowedHost) {
      throw new HttpStatusException(
          403,
          "unknown host name "
              + JsonException.quoteExcerpt(name)
              + "; the operator can allow it with --host");
    }
    String origin = http.getHeader("Origin");
    if (origin != null
        && !origin.equalsIgnoreCase(settings.getScheme() + "://" + host)
        && !origin.equalsIgnoreCase("https://" + host)) {
      throw new HttpStatusException(
          403,
          "Origin "
              + JsonException.quoteExcerpt(origin)
              + " does not match Host "
              + JsonException.quoteExcerpt(host));
    }
  }

  /** The hash of the token that a request carries, or null. */
  static @Nullable Digest hashBearerToken(ServerExchange http) {
    String header = http.getHeader("Authorization");
    String scheme = "Bearer ";
    return header == null || !header.regionMatches(true, 0, scheme, 0, scheme.length())
        ? null
        : Digest.sha256(header.substring(scheme.length()).strip().getBytes(UTF_8));
  }
}
