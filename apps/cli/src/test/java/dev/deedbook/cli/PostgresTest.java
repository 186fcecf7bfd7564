package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestPostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The commands of docs/postgres.md. */
class PostgresTest extends CliFixture {
  private TestPostgresServer server;
  private String url;

  @BeforeEach
  void startServer() throws IOException {
    server = closeAfterTest(new TestPostgresServer());
    url = server.createDatabase();
  }

  private ProcessResult runOnNode(String home, Object... arguments) throws IOException {
    Map<String, String> environment = createEnvironment(home);
    environment.put("DEEDBOOK_KEY_FILE", "ledger.key");
    environment.put("DEEDBOOK_LOG", url.replace(":" + TestPostgresServer.PASSWORD, ""));
    environment.put("PGPASSWORD", TestPostgresServer.PASSWORD);
    return runCliWithEnvironment(environment, "", arguments);
  }

  private ProcessResult addRequest(String home, String objective) throws IOException {
    return runOnNode(home, "request", "add", "--author", "user", "--objective", objective);
  }

  @Test
  void acceptsJdbcUrl() throws IOException {
    String key = runCliForJson("key", "new", "--out", "ledger.key").get("key").asText();
    runOnNode("a", "init").assertExitCode(0);
    String jdbcUrl =
        url.replaceFirst(".*@", "jdbc:postgresql://") + "?user=" + TestPostgresServer.USER;
    runOnNode("a", "verify", "--log", jdbcUrl, "--trust", key).assertExitCode(0);
  }

  @Test
  void restoresAndVerifiesBackupOnEveryNode() throws IOException {
    String key = runCliForJson("key", "new", "--out", "ledger.key").get("key").asText();
    assertThat(Files.getPosixFilePermissions(getWorkingDirectory().resolve("ledger.key")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(runCli("key", "new", "--out", "ledger.key").stderr()).contains("the file exists");
    runOnNode("a", "init").assertExitCode(0);
    addRequest("b", "kept").assertExitCode(0);
    runOnNode("a", "trust", "add", key).assertExitCode(0);
    runOnNode("a", "prove", "@0", "--out", "earlier").assertExitCode(0);
    String dump = getWorkingDirectory().resolve("ledgers.dump").toString();
    server
        .runClient("pg_dump", "--format=custom", "--schema=deedbook", "--file", dump, url)
        .assertExitCode(0);
    addRequest("a", "lost").assertExitCode(0);
    runOnNode("b", "log").assertExitCode(0);
    runOnNode("a", "prove", "@0", "--out", "later").assertExitCode(0);

    String restoredUrl = server.createDatabase();
    server
        .runClient(
            "pg_restore", "--single-transaction", "--no-owner", "--dbname", restoredUrl, dump)
        .assertExitCode(0);
    runCliAs("auditor", "verify", "--log", restoredUrl, "--trust", key, "--checkpoint", "earlier")
        .assertExitCode(0);
    assertThat(
            runCliAs(
                    "auditor",
                    "verify",
                    "--log",
                    restoredUrl,
                    "--trust",
                    key,
                    "--checkpoint",
                    "later")
                .stdout())
        .contains("rolled back");

    server
        .runClient(
            "pg_restore",
            "--single-transaction",
            "--no-owner",
            "--clean",
            "--if-exists",
            "--dbname",
            url,
            dump)
        .assertExitCode(0);
    assertThat(runOnNode("b", "log").stderr()).contains("rolled back", "--accept-loss");
    assertThat(runOnNode("a", "recover", "--accept-loss").assertExitCode(0).stdout())
        .contains("Accepted a loss");
    addRequest("b", "after recovery").assertExitCode(0);
  }

  @Test
  void movesLedgerToDatabaseAndBackUnchanged() throws IOException {
    runCli("import", getExampleTranscript()).assertExitCode(0);
    Path sourceDirectory = getWorkingDirectory().resolve(".deedbook");
    assertThat(runCli("move", sourceDirectory, url).assertExitCode(0).stdout())
        .contains("Its key is")
        .doesNotContain(TestPostgresServer.PASSWORD);
    runCli("move", sourceDirectory, url).assertExitCode(0);
    assertThat(runCliAs("other", "log").stderr()).contains("was moved to postgres://");
    assertThat(runCli("move", sourceDirectory, url + "?ledger=second").stderr())
        .contains("was moved to");
    runCli("verify", "--log", url).assertExitCode(0);
    runCli("move", url, "back").assertExitCode(0);
    for (String file : List.of("ledger.jsonl", "checkpoint", "content/000000.jsonl")) {
      assertThat(getWorkingDirectory().resolve("back").resolve(file))
          .hasSameBinaryContentAs(sourceDirectory.resolve(file));
    }
    assertThat(runCli("log", "--log", url).stderr()).contains("was moved to", "back");

    runCli("request", "add", "--author", "user", "--objective", "more", "--log", "back")
        .assertExitCode(0);
    runCli("move", "back", url).assertExitCode(0);
    runCli("move", url, sourceDirectory).assertExitCode(0);
    runCli("verify").assertExitCode(0);
    assertThat(getEntriesFile()).content().contains("\"more\"");

    assertThat(runCli("init", "--log", url + "?ledger=taken").assertExitCode(0).stdout())
        .contains(temporaryDirectory.resolve("home/keys").toString());
    assertThat(runCli("move", sourceDirectory, url + "?ledger=taken").stderr())
        .contains("never overwrites");
    assertThat(readTree(temporaryDirectory.resolve("home")).toString())
        .doesNotContain(TestPostgresServer.PASSWORD);
  }
}
