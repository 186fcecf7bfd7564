package dev.deedbook.policy;

import dev.deedbook.capture.AuthorizationResult;
import dev.deedbook.capture.Policy;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.ToolCall;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.redact.Redactor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The policy in a directory, reloaded on any call before which its files changed. While they fail
 * to load, every call is denied. Thread-safe.
 */
public final class PolicyDirectory implements Policy {
  private final Path directory;
  private final UserDirectories home;
  private final Redactor redactor;
  private final Consumer<String> loadFailureListener;

  /** The files that {@link #currentPolicy} was loaded from, or null if loading failed. */
  private @Nullable JsonObject currentFiles;

  private @Nullable Policy currentPolicy;

  /**
   * Creates a policy that passes the error message to {@code loadFailureListener} whenever loading
   * starts to fail, or the message changes.
   */
  public PolicyDirectory(
      Path directory,
      UserDirectories home,
      Redactor redactor,
      Consumer<String> loadFailureListener) {
    this.directory = directory;
    this.home = home;
    this.redactor = redactor;
    this.loadFailureListener = loadFailureListener;
  }

  /** Compares the files' text, since two writes can leave the same size and modification time. */
  @Override
  public synchronized Policy getCurrent() {
    try {
      JsonObject files = PolicyFiles.readWithoutSecretScan(directory);
      if (currentPolicy == null || !files.equals(currentFiles)) {
        PolicyFiles.requireNoSecret(files, redactor);
        currentPolicy = new CedarPolicy(files, home);
        currentFiles = files;
      }
    } catch (IOException | JsonException e) {
      var denyAllPolicy = new DenyAllPolicy("The policy did not load: " + e.getMessage());
      if (!denyAllPolicy.equals(currentPolicy)) {
        loadFailureListener.accept(String.valueOf(e.getMessage()));
      }
      currentPolicy = denyAllPolicy;
      currentFiles = null;
    }
    return currentPolicy;
  }

  @Override
  public @Nullable JsonObject files() {
    return getCurrent().files();
  }

  @Override
  public AuthorizationResult authorizeCall(
      String agent, String tool, JsonSpan input, @Nullable String workingDirectory) {
    return getCurrent().authorizeCall(agent, tool, input, workingDirectory);
  }

  @Override
  public @Nullable JsonObject parseCall(ToolCall call) {
    return getCurrent().parseCall(call);
  }

  @Override
  public AuthorizationResult authorizeParsedCall(
      String agent, ToolCall call, @Nullable JsonObject parsedCall) {
    return getCurrent().authorizeParsedCall(agent, call, parsedCall);
  }

  @Override
  public boolean permitsInteractive(List<String> policyIds) {
    return getCurrent().permitsInteractive(policyIds);
  }

  @Override
  public boolean isAuthorizedApprover(String actor, PublicKey key) {
    return getCurrent().isAuthorizedApprover(actor, key);
  }

  private record DenyAllPolicy(String reason) implements Policy {
    @Override
    public @Nullable JsonObject files() {
      return null;
    }

    @Override
    public AuthorizationResult authorizeCall(
        String agent, String tool, JsonSpan input, @Nullable String workingDirectory) {
      return new AuthorizationResult(AuthorizationResult.Effect.DENY, List.of(), reason);
    }

    @Override
    public boolean isAuthorizedApprover(String actor, PublicKey key) {
      return false;
    }
  }
}
