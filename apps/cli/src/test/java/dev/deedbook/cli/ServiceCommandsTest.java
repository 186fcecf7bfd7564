package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.ProcessResult;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code serve}, {@code proxy} and a command with {@code --log URL} parse and print. */
class ServiceCommandsTest extends ServiceFixture {
  private static final String TOOL_CALL =
      """
      {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"push","arguments":{}}}
      """;

  @Test
  void serveRejectsPlainHttpOnNonLoopbackAddress() throws IOException {
    assertThat(runCli("serve", "--log", "fleet", "--bind", "0.0.0.0").assertExitCode(64).stderr())
        .contains("--allow-http");
  }

  @Test
  void logOptionSelectsService() throws IOException {
    String token = token("builder", "--write", "--read");
    serve("--redact", "ACME-\\w+");
    Map<String, String> environment = clientEnvironment(token);
    environment.remove("DEEDBOOK_LOG");
    runCliWithEnvironment(environment, "", "append", "builder", "deploy", "ACME-1", "--log", url)
        .assertExitCode(0);
    client(token, "import", getExampleTranscript()).assertExitCode(0);
    assertThat(client(token, "import", getExampleTranscript()).assertExitCode(0).stdout())
        .contains("Nothing new");
    assertThat(
            runCliWithEnvironment(environment, "", "log", "--limit", 0, "--log", url)
                .assertExitCode(0)
                .stdout())
        .contains("deploy [REDACTED]")
        .isEqualTo(runCli("log", "--limit", 0, "--log", "fleet").stdout());
    assertThat(client("wrong", "log").assertExitCode(65).stderr()).contains("token");
  }

  @Test
  void proxyRelaysOutputAndExitCodeOfServer() throws IOException {
    assertThat(
            runCliWithInput(
                    TOOL_CALL, "proxy", "--", "sh", "-c", "cat >received; echo done; exit 7")
                .assertExitCode(7)
                .stdout())
        .isEqualTo("done\n");
    assertThat(getWorkingDirectory().resolve("received")).hasContent(TOOL_CALL);
  }

  @Test
  void proxyPrintsApprovalCommandForHeldCall() throws IOException {
    writeFile("policy/a.cedar", "@approval permit (principal, action, resource);");
    ProcessResult result =
        runCliWithInput(TOOL_CALL, "proxy", "--policy", "policy", "--wait", "20", "--", "cat");
    assertThat(result.stdout()).contains("gave up");
    assertThat(result.stderr()).contains("deedbook proxy: ", "deedbook approve");
  }
}
