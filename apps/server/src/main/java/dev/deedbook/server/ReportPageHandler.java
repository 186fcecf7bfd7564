package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.audit.AnchorTrustStore;
import dev.deedbook.audit.AnchorVerifier;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.ledger.Verification;
import dev.deedbook.report.Report;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves the HTML report and its sign-in form. A browser stores a random session id, never the
 * token, since cookies reach every port of a host.
 */
final class ReportPageHandler {
  private static final String HTML_TYPE = "text/html; charset=utf-8";
  private static final String COOKIE_NAME = "deedbook_session";
  private static final int SESSIONS_MAX = 1024;
  private static final int FORM_BYTES_MAX = 4096;
  private static final Duration SESSION_LIFETIME = Duration.ofHours(12);

  private final BoundedCache<String, BrowserSession> browserSessions =
      new BoundedCache<>(SESSIONS_MAX);
  private final ServerSettings settings;
  private final LedgerScanLimiter scanLimiter;
  private final String signInTemplate = new String(ServerResources.read("sign-in.html"), UTF_8);

  private record BrowserSession(Digest tokenHash, Instant expiresAt) {}

  ReportPageHandler(ServerSettings settings, LedgerScanLimiter scanLimiter) {
    this.settings = settings;
    this.scanLimiter = scanLimiter;
  }

  /**
   * Handles a request for the page at a ledger's base path. The ledger is null if it does not
   * exist.
   */
  void handleRequest(ServerExchange http, String basePath, @Nullable HostedLedger hostedLedger)
      throws IOException {
    http.setHeader("Content-Security-Policy", "frame-ancestors 'none'");
    http.setHeader("Referrer-Policy", "same-origin");
    if (http.getMethod().equals("POST")) {
      handleSignIn(http, basePath, hostedLedger);
      return;
    }
    if (hostedLedger == null
        || !hasReadAccess(
            hostedLedger,
            Stream.concat(
                    Stream.ofNullable(OriginValidator.hashBearerToken(http)),
                    findSessionTokenHashes(http))
                .toList())) {
      serveSignInForm(http, "");
      return;
    }
    scanLimiter.verifyLedger(
        hostedLedger.ledger,
        evidence -> {
          Verification verification = evidence.verification();
          Verification anchored =
              verification.fault() != null
                  ? verification
                  : new AnchorVerifier(
                          AnchorTrustStore.loadStored(hostedLedger.ledger.getOptions().home()),
                          List.of())
                      .verifyAnchors(evidence.anchors(), verification);
          OutputStream out = http.openResponseStream(HTML_TYPE);
          Report.write(
              evidence,
              anchored,
              new Report.Options(
                  "--log " + settings.getScheme() + "://" + http.getHeader("Host") + basePath,
                  true),
              out);
          out.flush();
        });
  }

  private static boolean hasReadAccess(HostedLedger hostedLedger, List<Digest> hashes)
      throws IOException {
    for (Digest hash : hashes) {
      AccessToken token = hostedLedger.findToken(hash, true);
      if (token != null && token.canRead()) {
        return true;
      }
    }
    return false;
  }

  private Stream<Digest> findSessionTokenHashes(ServerExchange http) {
    return Arrays.stream(requireNonNullElse(http.getHeader("Cookie"), "").split(";", -1))
        .map(String::strip)
        .filter(cookie -> cookie.startsWith(COOKIE_NAME + "="))
        .map(cookie -> browserSessions.get(cookie.substring(COOKIE_NAME.length() + 1)))
        .filter(browserSession ->
            browserSession != null && browserSession.expiresAt.isAfter(Instant.now()))
        .map(browserSession -> requireNonNull(browserSession).tokenHash);
  }

  private void handleSignIn(
      ServerExchange http, String basePath, @Nullable HostedLedger hostedLedger)
      throws IOException {
    Digest hash =
        Digest.sha256(
            ServerExchange.parseForm(new String(http.body.readBytes(FORM_BYTES_MAX), UTF_8))
                .getOrDefault("token", "")
                .strip()
                .getBytes(UTF_8));
    if (hostedLedger == null || !hasReadAccess(hostedLedger, List.of(hash))) {
      serveSignInForm(http, "The token is invalid, or has no read access to this ledger.");
      return;
    }
    String session = UUID.randomUUID().toString();
    browserSessions.put(session, new BrowserSession(hash, Instant.now().plus(SESSION_LIFETIME)));
    http.setHeader(
        "Set-Cookie",
        COOKIE_NAME
            + "="
            + session
            + "; Path="
            + basePath
            + "/; HttpOnly; SameSite=Strict"
            + (settings.tls() == null ? "" : "; Secure"));
    http.setHeader("Location", basePath + "/");
    http.setResponse(303, HTML_TYPE, new byte[0]);
  }

  private void serveSignInForm(ServerExchange http, String errorMessage) throws IOException {
    http.setResponse(
        401, HTML_TYPE, signInTemplate.replace("{{problem}}", errorMessage).getBytes(UTF_8));
  }
}
