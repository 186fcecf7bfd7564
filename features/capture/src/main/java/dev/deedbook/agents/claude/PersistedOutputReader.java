package dev.deedbook.agents.claude;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Digest;
import dev.deedbook.event.CallResult;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads output that Claude Code wrote to a file instead of its transcript.
 *
 * <p>A transcript may come from anyone, so the path that it states is never simply opened: the file
 * must have Claude Code's layout, and must not be a symbolic link.
 */
final class PersistedOutputReader {
  /**
   * The size limit. Of a larger file, the start and the end are kept, which contain a command's
   * summary.
   */
  static final int BYTES_MAX = 2 << 20;

  private static final String PERSISTED_TAG = "<persisted-output>";
  private static final Pattern STATED_PATH = Pattern.compile("Full output saved to: ([^\\n]++)");
  private static final Pattern PERSISTED_FILE =
      Pattern.compile("[/\\\\](\\w[\\w-]*)[/\\\\]tool-results[/\\\\](\\w[\\w.-]*)$");

  /**
   * The maximum depth of a sub-agent's transcript below the directory of its session's transcript.
   */
  private static final int TRANSCRIPT_DEPTH_MAX = 5;

  private PersistedOutputReader() {}

  /** Returns null if the output was not moved. If its file is gone, it is marked as truncated. */
  static @Nullable CallResult restorePersisted(
      CallResult result, String text, JsonSpan details, @Nullable Path transcript) {
    String statedFile = details.get("persistedOutputPath").textOrNull();
    if (statedFile == null && !text.startsWith(PERSISTED_TAG)) {
      return null;
    }
    Matcher inText = STATED_PATH.matcher(text);
    Matcher name =
        PERSISTED_FILE.matcher(
            statedFile != null ? statedFile : inText.find() ? inText.group(1) : "");
    Path directory =
        transcript != null && name.find() ? transcript.toAbsolutePath().getParent() : null;
    for (int depth = 0; directory != null && depth < TRANSCRIPT_DEPTH_MAX; depth++) {
      Path session = directory.resolve(name.group(1));
      Path results = session.resolve("tool-results");
      if (Files.isDirectory(session, LinkOption.NOFOLLOW_LINKS)
          && Files.isDirectory(results, LinkOption.NOFOLLOW_LINKS)) {
        CallResult restored = readOutputFile(result, results.resolve(name.group(2)));
        if (restored != null) {
          return restored;
        }
      }
      directory = directory.getParent();
    }
    Long size = details.get("persistedOutputSize").longOrNull();
    return result.withOutput(
        result.output(),
        Json.newObject().putIfPresent("bytes", size == null ? null : Json.of(size)).build());
  }

  /** Gives a background command the output in its task's file, or marks it as truncated. */
  static CallResult restoreTaskOutput(
      CallResult result, String task, String statedPath, boolean isLocal) {
    CallResult restored = null;
    if (isLocal && statedPath.replace('\\', '/').endsWith("/tasks/" + task + ".output")) {
      try {
        restored = readOutputFile(result, Path.of(statedPath));
      } catch (InvalidPathException e) {
        restored = null;
      }
    }
    return restored != null ? restored : result.markTruncatedIf(true);
  }

  /** Returns null if {@code file} is not a regular file that can be read. */
  private static @Nullable CallResult readOutputFile(CallResult result, Path file) {
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return null;
    }
    try (var in = new DigestInputStream(Files.newInputStream(file), Digest.newSha256())) {
      long size = Files.size(file);
      if (size <= BYTES_MAX) {
        return result.withOutput(
            JsonSpan.of(Json.of(new String(in.readNBytes(BYTES_MAX), UTF_8))), null);
      }
      String start = new String(in.readNBytes(BYTES_MAX / 2), UTF_8);
      long omittedBytes = size - BYTES_MAX;
      for (long remainingBytes = omittedBytes; remainingBytes > 0; remainingBytes -= BYTES_MAX) {
        in.readNBytes((int) Math.min(remainingBytes, BYTES_MAX));
      }
      String end = new String(in.readNBytes(BYTES_MAX / 2), UTF_8);
      // Only whole lines are kept, since redaction would not recognize half of a secret.
      String text =
          start.substring(0, start.lastIndexOf('\n') + 1)
              + "[truncated]\n"
              + end.substring(end.contains("\n") ? end.indexOf('\n') + 1 : end.length());
      String digest = Digest.fromBytes(in.getMessageDigest().digest()).hex();
      return result.withOutput(
          JsonSpan.of(Json.of(text)),
          Json.newObject().put("bytes", size).put("sha256", digest).build());
    } catch (IOException e) {
      return null;
    }
  }
}
