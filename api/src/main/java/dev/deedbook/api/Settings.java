package dev.deedbook.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which ledger operations use, and how it is opened.
 *
 * @param workingDirectory resolves relative paths, and locates the Git repository and the nearest
 *     ledger
 * @param log a directory or a URL. The default is {@code DEEDBOOK_LOG}, else the nearest {@code
 *     .deedbook}.
 * @param rules explicit rules, under which exactly what Bellbook would write is written
 * @param redact regular expressions for further secrets
 * @param allowSecret with {@code rules}, whether to record what looks like a secret
 * @param keyFile the ledger's secret keys. The default is {@code DEEDBOOK_KEY_FILE}.
 */
@GenerateBuilder
public record Settings(
    Path workingDirectory,
    Map<String, String> environment,
    @Nullable String log,
    @Nullable TextInput rules,
    List<String> redact,
    boolean allowSecret,
    List<TextInput> keyFile) {
  /** A builder with this process's working directory and environment. */
  public static SettingsBuilder builder() {
    return SettingsBuilder.builder()
        .workingDirectory(Path.of("").toAbsolutePath())
        .environment(System.getenv());
  }

  /** Omits the environment and the URL, which may hold credentials. */
  @Override
  public String toString() {
    return "Settings[workingDirectory=" + workingDirectory + "]";
  }
}
