package dev.deedbook.policy;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.entry.CaptureActors;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.KeyFiles;
import dev.deedbook.redact.Redactor;
import dev.deedbook.stream.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a policy directory into the JSON object that is hashed and stored. */
public final class PolicyFiles {
  static final String POLICY_SUFFIX = ".cedar";
  static final String APPROVER_SUFFIX = ".approver";

  /** The suffix that Notepad produces. Skipping such a file would disable its forbid policies. */
  private static final String MISNAMED_POLICY_SUFFIX = POLICY_SUFFIX + ".txt";

  private static final int BYTES_MAX = 1 << 20;

  private PolicyFiles() {}

  /**
   * Returns the text of every policy and approver file under a directory, by relative path. Line
   * endings are normalized to LF, so that the hash does not depend on how a file was checked out.
   */
  public static JsonObject read(Path directory, Redactor redactor) throws IOException {
    JsonObject files = readWithoutSecretScan(directory);
    requireNoSecret(files, redactor);
    return files;
  }

  static void requireNoSecret(JsonObject files, Redactor redactor) throws LedgerException {
    for (int index = 0; index < files.size(); index++) {
      requireNoSecret(Path.of(files.getName(index)), files.getValue(index).asText(), redactor);
    }
  }

  /** Like {@link #read}, without the search for secrets. */
  static JsonObject readWithoutSecretScan(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      throw LedgerException.createRefused(directory + " is not a directory");
    }
    List<Path> paths = listFiles(directory);
    JsonObject.Builder files = Json.newObject();
    long totalBytes = 0;
    for (Path path : paths) {
      if (path.toString().toLowerCase(Locale.ROOT).endsWith(MISNAMED_POLICY_SUFFIX)) {
        throw LedgerException.createRefused(
            path + " would not be read. Rename it to end in " + POLICY_SUFFIX);
      }
      if (!Files.isReadable(directory.resolve(path))) {
        throw LedgerException.createRefused(path + " is a broken link or is not readable");
      }
      totalBytes += Files.size(directory.resolve(path));
      if (totalBytes > BYTES_MAX) {
        throw LedgerException.createRefused(
            "the policy files exceed the limit of " + (BYTES_MAX >> 20) + " MiB at " + path);
      }
      String text = TextFiles.read(directory.resolve(path)).replace("\r\n", "\n");
      files.put(path.toString().replace(File.separatorChar, '/'), text);
    }
    JsonObject policy = files.build();
    // Not checked in parseApprovers, which also reads the policies that a ledger has stored.
    for (Map.Entry<String, PublicKey> approver : parseApprovers(policy).entrySet()) {
      if (approver.getValue().hasSmallOrder()) {
        throw LedgerException.createRefused(
            "the key of " + approver.getKey() + " has small order, so it has no secret key");
      }
    }
    return policy;
  }

  /** Does not enter hidden directories, such as a large .git, since this runs for each call. */
  private static List<Path> listFiles(Path directory) throws IOException {
    var paths = new ArrayList<Path>();
    Files.walkFileTree(
        directory,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(
              Path subdirectory, BasicFileAttributes attributes) {
            paths.add(directory.relativize(subdirectory));
            return !subdirectory.equals(directory)
                    && String.valueOf(subdirectory.getFileName()).startsWith(".")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            paths.add(directory.relativize(file));
            return FileVisitResult.CONTINUE;
          }
        });
    return paths.stream().filter(PolicyFiles::isPolicyFile).sorted().toList();
  }

  /**
   * Returns the relative path of a Cedar file under {@code directory}, or null if there is none.
   */
  public static @Nullable Path findCedarFile(Path directory) throws IOException {
    return listFiles(directory).stream()
        .filter(path -> !isApproverFile(path.toString()))
        .findFirst()
        .orElse(null);
  }

  static boolean isApproverFile(String file) {
    return file.toLowerCase(Locale.ROOT).endsWith(APPROVER_SUFFIX);
  }

  /** Returns the public key of each approver in {@code files}, by actor. */
  public static Map<String, PublicKey> parseApprovers(JsonObject files) throws LedgerException {
    var approvers = new TreeMap<String, PublicKey>();
    for (int i = 0; i < files.size(); i++) {
      String file = files.getName(i);
      PublicKey key =
          isApproverFile(file) ? KeyFiles.parsePublicKey(files.getValue(i).asText()) : null;
      if (key != null) {
        approvers.put(
            CaptureActors.APPROVER
                + file.substring(
                    file.lastIndexOf('/') + 1, file.length() - APPROVER_SUFFIX.length()),
            key);
      } else if (isApproverFile(file)) {
        throw LedgerException.createRefused(file + " contains no public key");
      }
    }
    return approvers;
  }

  /** Excludes hidden files, which are copies made by editors and volume mounts. */
  private static boolean isPolicyFile(Path path) {
    String name = path.toString().replace(File.separatorChar, '/').toLowerCase(Locale.ROOT);
    return (name.endsWith(POLICY_SUFFIX)
            || name.endsWith(MISNAMED_POLICY_SUFFIX)
            || name.endsWith(APPROVER_SUFFIX))
        && !name.startsWith(".")
        && !name.contains("/.");
  }

  private static void requireNoSecret(Path path, String text, Redactor redactor)
      throws LedgerException {
    // Text between wildcards, as in "*password=*", is a pattern for secrets, not a secret.
    String literal = text.replace('*', '\n');
    String redacted = redactor.redactText(literal);
    if (!redacted.equals(literal)) {
      int mismatchIndex = Arrays.mismatch(literal.toCharArray(), redacted.toCharArray());
      throw LedgerException.createRefused(
          path
              + ", line "
              + getLineNumber(text, mismatchIndex)
              + ", contains a suspected secret, and a policy is stored unredacted");
    }
  }

  static long getLineNumber(String text, int index) {
    return 1 + text.substring(0, index).chars().filter(c -> c == '\n').count();
  }
}
