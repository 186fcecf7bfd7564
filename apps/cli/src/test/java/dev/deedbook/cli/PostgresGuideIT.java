package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import dev.deedbook.testing.TestPostgresServer;
import dev.deedbook.testing.TestResources;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs every block of docs/postgres.md in one shell. Only the server's address is changed. */
class PostgresGuideIT extends CliFixture {
  private static final Pattern CODE_BLOCK_PATTERN = Pattern.compile("(?s)```sh\n(.*?)```");
  private static final String GUIDES_SERVER = "localhost:5432";

  /**
   * Where the guide becomes the system's user "postgres", this signs in as that role, and types the
   * guide's password.
   */
  private static final String SUDO =
      """
      sudo() {
        [ "$1 $2" = "-u postgres" ]
        shift 2
        printf '...\\n...\\n' | PGUSER=postgres PGPASSWORD=admin setsid --wait "$@"
      }
      """;

  @Test
  void runsAsWritten() throws IOException {
    Stream.of("createuser", "createdb", "pg_dump", "pg_restore", "psql", "setsid")
        .forEach(TestResources::findExecutable);
    URI server = startFreshServer();
    runCli("import", getExampleTranscript()).assertExitCode(0);
    Map<String, String> environment = createEnvironment("home");
    environment.put(
        "PATH", TestResources.getRepositoryRoot() + File.pathSeparator + environment.get("PATH"));
    environment.put("TMPDIR", temporaryDirectory.toString());
    environment.put("PGHOST", server.getHost());
    environment.put("PGPORT", Integer.toString(server.getPort()));

    String output =
        ProcessResult.runCommand(
                getWorkingDirectory(), environment, List.of("sh", "-euc", createScript(server)))
            .assertExitCode(0)
            .stdout();

    assertThat(output)
        .contains("that it extends the given checkpoint", "Accepted a loss", "VACUUM");
    assertThat(getWorkingDirectory().resolve("ledger-folder/ledger.jsonl"))
        .hasSameBinaryContentAs(getEntriesFile());
  }

  /** Starts a server that has the role "postgres" and no role "deedbook". */
  private URI startFreshServer() throws IOException {
    TestPostgresServer postgres = closeAfterTest(new TestPostgresServer());
    URI server = URI.create(postgres.getUrl("postgres"));
    postgres.executeSql(server.toString(), "CREATE ROLE postgres SUPERUSER LOGIN PASSWORD 'admin'");
    postgres.executeSql(
        server.toString().replace(server.getUserInfo(), "postgres:admin"),
        "ALTER ROLE " + TestPostgresServer.USER + " RENAME TO installer");
    return server;
  }

  private static String createScript(URI server) throws IOException {
    String guide = Files.readString(TestResources.getRepositoryRoot().resolve("docs/postgres.md"));
    var script = new StringBuilder(SUDO);
    for (MatchResult block : CODE_BLOCK_PATTERN.matcher(guide).results().toList()) {
      String commands =
          block.group(1).replace(GUIDES_SERVER, server.getHost() + ":" + server.getPort());
      assertThat(commands).as("commands that name no other server").doesNotContain("localhost");
      // Entries are appended after the backup, so that the restore loses them.
      script
          .append(commands)
          .append(commands.contains("pg_dump") ? "deedbook append ci deploy later\n" : "");
    }
    return script.toString();
  }
}
