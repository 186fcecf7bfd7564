package dev.deedbook.api.admin;

import static dev.deedbook.api.TestRequests.createHookRequest;
import static dev.deedbook.api.TestRequests.createImportRequest;
import static dev.deedbook.testing.DirectoryTrees.copyTree;
import static dev.deedbook.testing.HookEvents.createEvent;
import static dev.deedbook.testing.HookEvents.createShellCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An erasure or a revocation cannot be undone, with a key or with a backup. */
class FinalityTest extends ApiFixture {
  private static final String PROMPT = "The merger is off";

  /**
   * Returns the keyed hash with which a holder of the ledger's key could test a guess of {@link
   * #PROMPT}.
   */
  private String hashGuess() throws IOException {
    try (Ledger ledger =
        Ledger.open(
            getWorkingDirectory().resolve(".deedbook"),
            Options.defaults()
                .withHome(UserDirectories.fromRoot(temporaryDirectory.resolve("home"))))) {
      return ledger
          .write(transaction ->
              transaction.getKeyOperations().computeKeyedHash(AgentEvent.hashText(PROMPT)))
          .hex()
          .substring(0, 16);
    }
  }

  @Test
  void noEntryContainsAGuessableHashOfAnErasedPrompt() throws IOException {
    for (String turn : List.of("1", "2")) {
      execute(
          createHookRequest(
              "claude",
              createEvent(
                  "UserPromptSubmit", "'prompt_id':'" + turn + "','prompt':'" + PROMPT + "'"),
              PolicyOptions.NONE));
    }
    String line =
        "{\"type\":\"user\",\"sessionId\":\"s\",\"uuid\":\"u%d\",\"message\":{\"content\":\""
            + PROMPT
            + "\"}}\n";
    Path transcript = writeFile("t.jsonl", line.formatted(1) + line.formatted(2));
    assertThat(execute(createImportRequest(transcript)).toJson().get("added").asLong()).isZero();
    execute(EraseRequestBuilder.builder().match("merger").yes(true).build());

    String entries = Files.readString(getEntriesFile());
    assertThat(entries).doesNotContain(hashGuess());
    // Equal prompts must not have equal keys either.
    assertThat(
            Pattern.compile("said-!([0-9a-f]{16})")
                .matcher(entries)
                .results()
                .map(MatchResult::group))
        .hasSize(2)
        .doesNotHaveDuplicates();
    assertThat(execute(createImportRequest(transcript)).toJson().get("added").asLong()).isZero();
  }

  @Test
  void erasedEventsWithoutIdsAreNotImportedAgain() throws IOException {
    Path transcript =
        TestResources.getSharedPath("samples/transcripts/codex-tool-call-no-id.jsonl");
    execute(createImportRequest(transcript));
    execute(EraseRequestBuilder.builder().session("last").yes(true).build());
    assertThat(execute(createImportRequest(transcript)).toJson().get("added").asLong()).isZero();
  }

  @Test
  void showReportsAnErasedTestFailure() throws IOException {
    execute(
        createHookRequest(
            "claude",
            createEvent(
                "PostToolUse", createShellCall("1", "pytest a") + ",'tool_response':{'stdout':''}"),
            PolicyOptions.NONE));
    execute(
        createHookRequest(
            "claude",
            createEvent(
                "PostToolUseFailure",
                createShellCall("2", "pytest merger") + ",'error':'Exit code 1'"),
            PolicyOptions.NONE));
    assertThat(readSession("s").get("tests").get("outcome").asText()).isEqualTo("failed");
    execute(EraseRequestBuilder.builder().match("merger").yes(true).build());
    assertThat(readSession("s").get("tests").get("outcome").asText()).isEqualTo("unknown");
    assertThat(describeReference("s")).contains("was erased");
  }

  private List<String> listValidTokenActors() throws IOException {
    try (Ledger ledger =
        Ledger.open(
            getWorkingDirectory().resolve("fleet"),
            Options.defaults()
                .withHome(UserDirectories.fromRoot(temporaryDirectory.resolve("home"))))) {
      return ledger.read(Snapshot::listTokens).stream()
          .filter(token -> !token.revoked())
          .map(AccessToken::actor)
          .toList();
    }
  }

  private void restoreOlderBackup() throws IOException {
    execute(createSettings().log("fleet"), new TokenAddRequest("kept", false, true));
    String leaked =
        execute(createSettings().log("fleet"), new TokenAddRequest("leaked", false, true)).secret();
    execute(
        createSettings().log("fleet"),
        createHookRequest(
            "claude",
            createEvent("UserPromptSubmit", "'prompt':'" + PROMPT + "'"),
            PolicyOptions.NONE));
    copyTree(getWorkingDirectory().resolve("fleet"), temporaryDirectory.resolve("backup"));
    execute(
        createSettings().log("fleet"), new TokenRevokeRequest(Digest.sha256(leaked).toShortHex()));
    execute(
        createSettings().log("fleet"),
        EraseRequestBuilder.builder().match("merger").yes(true).build());
    execute(
        createSettings().log("fleet"),
        new KeyRevokeRequest(
            execute(createSettings().log("fleet"), new KeyPublicRequest(null, null)).text().strip(),
            null));
    new DurableFiles().delete(getWorkingDirectory().resolve("fleet"));
    copyTree(temporaryDirectory.resolve("backup"), getWorkingDirectory().resolve("fleet"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"restrictions", "notes"})
  void tokensWhoseStateIsUnknownAreRevoked(String lostState) throws IOException {
    restoreOlderBackup();
    new DurableFiles().delete(temporaryDirectory.resolve("home").resolve(lostState));
    execute(createSettings().log("fleet"), new RecoverRequest(true));
    assertThat(listValidTokenActors()).isEmpty();
  }
}
