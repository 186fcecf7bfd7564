package dev.deedbook.langchain4j;

import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.capture.Policy;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.evidence.ConcernMapping;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.server.LedgerServer;
import dev.deedbook.server.ServerSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * A service whose policy denies every call whose input contains "Oslo". It accepts the token in
 * {@code DEEDBOOK_TOKEN}, which the build sets.
 */
final class DenyingService implements Policy {
  static LedgerServer startServer(Path directory) throws IOException {
    Ledger ledger = Ledger.open(directory);
    ledger.write(transaction -> {
      transaction
          .getEventOperations()
          .putToken(
              new AccessToken(
                  Digest.sha256(System.getenv("DEEDBOOK_TOKEN")), "agent", false, true, false, 0));
      return true;
    });
    return new LedgerServer(
        new ServerSettings(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            Set.of(),
            null,
            new DenyingService(),
            Duration.ZERO,
            new ConcernMapping(ledger.getOptions().home(), null),
            "test",
            System.err::println),
        name -> ledger);
  }

  @Override
  public JsonObject files() {
    return null;
  }

  @Override
  public AuthorizationResult authorizeCall(
      String agent, String tool, JsonSpan input, String directory) {
    return input.toJson().toString().contains("Oslo")
        ? new AuthorizationResult(AuthorizationResult.Effect.DENY, List.of(), "No.")
        : new AuthorizationResult(AuthorizationResult.Effect.ALLOW, List.of(), "Yes.");
  }

  @Override
  public boolean isAuthorizedApprover(String actor, PublicKey key) {
    return false;
  }
}
