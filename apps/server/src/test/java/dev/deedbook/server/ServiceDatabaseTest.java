package dev.deedbook.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.admin.InitRequest;
import dev.deedbook.api.admin.KeyNewRequest;
import dev.deedbook.api.admin.MoveRequest;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.json.Json;
import dev.deedbook.testing.TestPostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** A service for the ledgers of a PostgreSQL database. */
class ServiceDatabaseTest extends ServerFixture {
  private int getReadinessStatus() throws IOException {
    return sendRequest(null, "/readyz", null).statusCode();
  }

  @Test
  void failsReadinessWhileAnyLedgerRejectsWrites() throws IOException {
    String databaseUrl = closeAfterTest(new TestPostgresServer()).createDatabase();
    String teamUrl = databaseUrl + "?ledger=team";
    executeAsOperator(new KeyNewRequest(Path.of("ledger.key")));
    executeSuccessfully(
        createSettings("node", databaseUrl, "DEEDBOOK_KEY_FILE", "ledger.key"),
        new InitRequest(false));
    startService(
        createSettings("node", null, "DEEDBOOK_KEY_FILE", "ledger.key"),
        Json.newObject().put("database", databaseUrl),
        PolicyOptions.NONE);
    assertThat(getReadinessStatus()).isEqualTo(200);
    executeSuccessfully(createSettings("other", teamUrl), new InitRequest(false));
    assertThat(getReadinessStatus()).isEqualTo(503);
    executeSuccessfully(createSettings("other", null), new MoveRequest(teamUrl, "team"));
    assertThat(getReadinessStatus()).isEqualTo(200);
  }
}
