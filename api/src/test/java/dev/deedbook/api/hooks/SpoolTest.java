package dev.deedbook.api.hooks;

import static dev.deedbook.api.TestRequests.createHookRequest;
import static dev.deedbook.api.TestRequests.newFilter;
import static dev.deedbook.testing.HookEvents.createEvent;
import static dev.deedbook.testing.HookEvents.createShellCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.OperationOutcome;
import dev.deedbook.api.admin.RecoverRequest;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.store.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Hooks lose no event while their ledger cannot be written. */
class SpoolTest extends ApiFixture {

  private OperationOutcome<HookResult> sendCall(String command) throws IOException {
    return tryExecute(
        createHookRequest(
            "claude",
            createEvent("PreToolUse", createShellCall("id-" + command.hashCode(), command)),
            PolicyOptions.NONE));
  }

  private List<String> listTargets(String ledger) throws IOException {
    return readLog(createSettings().log(ledger), newFilter().kind("action").tool("Bash")).stream()
        .map(entry -> entry.get("target").asText())
        .toList();
  }

  @Test
  void corruptIndexPageLosesNoEvent() throws IOException {
    sendCall("call 0").assertExitCode(0);
    var expected = new ArrayList<>(List.of("call 0"));
    for (Path table :
        DurableFiles.listDirectory(
            DurableFiles.listDirectory(temporaryDirectory.resolve("home/cache/indexes"))
                .getFirst())) {
      byte[] bytes = Files.exists(table) ? Files.readAllBytes(table) : new byte[0];
      if (bytes.length > 0) {
        bytes[bytes.length / 2] ^= 1;
        Files.write(table, bytes);
        expected.add("call " + expected.size());
        sendCall(expected.getLast()).assertExitCode(0);
      }
    }
    execute(new RecoverRequest(false));
    assertThat(listTargets(".deedbook")).hasSizeGreaterThan(10).isEqualTo(expected);
  }

  @Test
  void aSpooledEventThatCannotBeReadBecomesAGap() throws IOException {
    sendCall("first").assertExitCode(0);
    Files.move(temporaryDirectory.resolve("home/keys"), temporaryDirectory.resolve("keys"));
    assertThat(sendCall("second").assertExitCode(1).getDiagnostics()).contains("spooled", "key");
    sendCall("third").assertExitCode(1);
    Files.writeString(
        DurableFiles.listDirectory(
                DurableFiles.listDirectory(temporaryDirectory.resolve("home/spool")).getFirst())
            .getFirst(),
        "{");
    Files.move(temporaryDirectory.resolve("keys"), temporaryDirectory.resolve("home/keys"));

    execute(new RecoverRequest(false));
    assertThat(listTargets(".deedbook")).containsExactly("first", "third");
    assertThat(
            readLog(newFilter().kind("event")).stream()
                .map(entry -> entry.get("summary").asText())
                .collect(Collectors.joining()))
        .contains("\"count\":1");
    assertThat(tryExecute(VerifyRequest.ofLedger()).assertExitCode(2).getResultText())
        .startsWith("Incomplete: entry ")
        .contains("live events dropped in all: 1");
  }
}
