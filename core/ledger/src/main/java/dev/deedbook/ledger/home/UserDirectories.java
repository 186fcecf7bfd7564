package dev.deedbook.ledger.home;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Hex;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The user's private directories, outside any ledger: keys, checkpoint state and trusted signers in
 * the configuration directory, and indexes in the cache directory.
 */
public final class UserDirectories {
  private static final String PATTERNS_FILE = "redact";

  private final Path configDirectory;
  private final Path cacheDirectory;
  private final DurableFiles disk;

  public UserDirectories(Path config, Path cache, DurableFiles disk) {
    this.disk = disk;
    this.configDirectory = config.toAbsolutePath();
    this.cacheDirectory = cache.toAbsolutePath();
  }

  /**
   * Uses {@code directory} for the configuration, and its subdirectory {@code cache} for the cache.
   */
  public static UserDirectories fromRoot(Path directory) {
    return new UserDirectories(directory, directory.resolve("cache"), new DurableFiles());
  }

  /**
   * {@code DEEDBOOK_HOME}, or else {@code deedbook} in the XDG configuration and cache directories.
   */
  public static UserDirectories fromEnvironment(Map<String, String> environment) {
    if (!environment.getOrDefault("DEEDBOOK_HOME", "").isEmpty()) {
      return fromRoot(Path.of(requireNonNull(environment.get("DEEDBOOK_HOME"))));
    }
    Path userHome = resolveDirectory(environment, "HOME", Path.of(System.getProperty("user.home")));
    return new UserDirectories(
        resolveDirectory(environment, "XDG_CONFIG_HOME", userHome.resolve(".config"))
            .resolve("deedbook"),
        resolveDirectory(environment, "XDG_CACHE_HOME", userHome.resolve(".cache"))
            .resolve("deedbook"),
        new DurableFiles());
  }

  private static Path resolveDirectory(
      Map<String, String> environment, String variable, Path defaultDirectory) {
    String value = environment.getOrDefault(variable, "");
    return value.isEmpty() ? defaultDirectory : Path.of(value);
  }

  /** Returns the path of the private key file for {@code key}, which need not exist. */
  public Path getKeyFile(PublicKey key) {
    return configDirectory.resolve("keys").resolve(key.hex() + ".key");
  }

  /** Loads the user's private key for {@code key}, or returns null if there is none. */
  public @Nullable SigningKey loadKey(PublicKey key) throws IOException {
    if (!Files.exists(getKeyFile(key))) {
      return null;
    }
    SigningKey secret = KeyFiles.readSigningKey(getKeyFile(key));
    if (!secret.getPublicKey().equals(key)) {
      throw LedgerException.createRefused(
          getKeyFile(key)
              + " contains the key "
              + secret.getPublicKey().hex()
              + ", but its name specifies "
              + key.hex());
    }
    return secret;
  }

  /** Generates a key and stores it durably. */
  public SigningKey createKey() throws IOException {
    SigningKey key = SigningKey.generate();
    saveKey(key);
    return key;
  }

  /** Durably stores a key as one of the user's own. */
  public void saveKey(SigningKey key) throws IOException {
    writePrivateFile(getKeyFile(key.getPublicKey()), Hex.encode(key.revealSeed()) + "\n");
    disk.syncAncestors(requireNonNull(getKeyFile(key.getPublicKey()).getParent()));
  }

  /** A file of the user's settings, which need not exist. */
  public Path getSettingsFile(String name) {
    return configDirectory.resolve(name);
  }

  /** Returns the path of {@code name} in the cache directory, which need not exist. */
  public Path getCachePath(String name) {
    return cacheDirectory.resolve(name);
  }

  /** Returns the private cache subdirectory {@code name}, creating it if necessary. */
  public Path createCacheDirectory(String name) throws IOException {
    Path directory = getCachePath(name);
    disk.createPrivateDirectory(directory);
    return directory.toRealPath();
  }

  private Path getTrustFile(PublicKey key) {
    return configDirectory.resolve("trusted").resolve(key.hex());
  }

  /** Adds {@code key} to the trusted signers. */
  public void addTrustedKey(PublicKey key) throws IOException {
    writePrivateFile(getTrustFile(key.requireLargeOrder()), key.hex() + "\n");
  }

  /** Stops trusting a key, and returns whether it had been added. */
  public boolean removeTrustedKey(PublicKey key) throws IOException {
    boolean trusted = isTrusted(key);
    disk.delete(getTrustFile(key));
    return trusted;
  }

  /** Returns the path of a retired private key, which is kept until its owner deletes it. */
  public Path getRetiredKeyFile(PublicKey key) {
    return configDirectory.resolve("retired").resolve(key.hex() + ".key");
  }

  /** Whether the user has the private key for {@code key}, and has not retired it. */
  public boolean hasKey(PublicKey key) {
    return Files.exists(getKeyFile(key));
  }

  /** Whether the key was added with {@link #addTrustedKey}. */
  public boolean isTrusted(PublicKey key) {
    return Files.exists(getTrustFile(key));
  }

  /** Loads the user's secret patterns from the file "redact", one regular expression per line. */
  public List<Pattern> loadSecretPatterns() throws IOException {
    Path file = configDirectory.resolve(PATTERNS_FILE);
    var patterns = new ArrayList<Pattern>();
    List<String> lines = Files.exists(file) ? TextFiles.read(file).lines().toList() : List.of();
    for (int i = 0; i < lines.size(); i++) {
      try {
        if (!lines.get(i).isBlank() && !lines.get(i).startsWith("#")) {
          patterns.add(Pattern.compile(lines.get(i).strip()));
        }
      } catch (PatternSyntaxException e) {
        throw LedgerException.createRefused(
            file + ", line " + (i + 1) + ", is not a regular expression: " + e.getDescription(), e);
      }
    }
    return patterns;
  }

  /** Returns the {@link DurableFiles} through which these directories are modified. */
  public DurableFiles getDisk() {
    return disk;
  }

  @Override
  public String toString() {
    return configDirectory + " and " + cacheDirectory;
  }

  /** Durably writes a file that only its owner can read. */
  public void writePrivateFile(Path file, String text) throws IOException {
    disk.createPrivateDirectory(requireNonNull(file.getParent()));
    disk.replaceOwnerOnly(file, text.getBytes(UTF_8));
  }
}
