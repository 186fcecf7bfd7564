package dev.deedbook.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.SigningKey;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.WritePolicy;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.home.KeyFiles;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.run.InvalidPlanException;
import dev.deedbook.source.Git;
import dev.deedbook.store.ConnectionStrings;
import dev.deedbook.store.OutputFile;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The environment in which an operation executes.
 *
 * @param ledgerCache keeps ledgers open between operations; null to close each after use
 * @param openLedger the ledger that every operation uses, with the token that it writes as; null to
 *     open the one that {@code settings} name. The caller owns it.
 */
public record OperationContext(
    Settings settings,
    OperationListener listener,
    @Nullable LedgerCache ledgerCache,
    @Nullable Ledger openLedger) {

  /** A context that opens the ledger that {@code settings} name. */
  public OperationContext(
      Settings settings, OperationListener listener, @Nullable LedgerCache ledgerCache) {
    this(settings, listener, ledgerCache, null);
  }

  /**
   * A context for {@code ledger}, which is already open. It has no environment variables, so the
   * environment of a server cannot redirect a client's request.
   */
  public static OperationContext wrap(Ledger ledger) {
    Settings settings = Settings.builder().environment(Map.of()).log(ledger.getLocation()).build();
    return new OperationContext(settings, OperationListener.NONE, null, ledger);
  }

  public LedgerAccess getLedger() {
    return new LedgerAccess(this);
  }

  /**
   * Whether the settings select the {@link WritePolicy} that writes exactly what Bellbook would.
   */
  public boolean isBellbookCompatible() {
    return settings.rules() != null;
  }

  public UserDirectories getHome() {
    return openLedger != null
        ? openLedger.getOptions().home()
        : UserDirectories.fromEnvironment(settings.environment());
  }

  /** An environment variable that is set and not empty, or null. */
  public @Nullable String getVariable(String name) {
    String value = settings.environment().get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  /** The user's own environment, without the launcher's changes. */
  public Map<String, String> getChildEnvironment() {
    var environment = new HashMap<>(settings.environment());
    environment.remove("DEEDBOOK_PROGRESS");
    environment.remove("DEEDBOOK_COMMAND");
    String locale = environment.remove("DEEDBOOK_USER_LC_ALL");
    if (locale != null) {
      environment.compute("LC_ALL", (_, _) -> locale.isEmpty() ? null : locale);
    }
    return environment;
  }

  public Git createGit() {
    return new Git(settings.workingDirectory(), getChildEnvironment());
  }

  public Path resolvePath(String path) {
    return resolvePath(Path.of(path));
  }

  /** Resolves against the working directory, and refuses an empty path or a connection string. */
  public Path resolvePath(Path path) {
    if (path.toString().isEmpty()) {
      throw new InvalidRequestException("a path is empty");
    }
    Path resolved = settings.workingDirectory().resolve(path);
    if (ConnectionStrings.isConnectionString(resolved)) {
      throw new InvalidRequestException(ConnectionStrings.ERROR_MESSAGE);
    }
    return resolved;
  }

  /** The path for a message: relative if it is inside the working directory. */
  public String formatPath(Path path) {
    Path directory = settings.workingDirectory();
    return (path.startsWith(directory) && !path.equals(directory)
            ? directory.relativize(path)
            : path)
        .toString();
  }

  /** An output file, once it is known that {@code format} may be written there. */
  public OutputFile resolveOutputFile(Path path, OutputFile.Format format, boolean force)
      throws IOException {
    var file = new OutputFile(resolvePath(path), format, force);
    file.requireWritable();
    return file;
  }

  /** Parses a file. */
  public interface FileParser<T> {
    T parse(Path file) throws IOException;
  }

  /** Parses an input file, and names it as {@code description} in any error. */
  public <T> T readInput(String description, Path file, FileParser<T> parser) {
    try {
      return parser.parse(resolvePath(file));
    } catch (IOException e) {
      throw new MissingInputException(
          "cannot read " + description + ": " + OperationException.describeCause(e), e);
    } catch (InvalidPlanException | JsonException | IntegrityException e) {
      throw new OperationFailedException(
          "cannot read " + description + " " + file + ": " + e.getMessage(), e);
    }
  }

  public Rules readRules(TextInput input) {
    String text = input.text();
    return readInput(
        "the rules",
        input.path(),
        path -> Rules.fromJson(Json.parse(text != null ? text : TextFiles.read(path))));
  }

  /** The rules of {@link Settings#rules}, or null. */
  public @Nullable Rules readExplicitRules() {
    TextInput input = settings.rules();
    return input == null ? null : readRules(input);
  }

  public SigningKey readSecretKey(TextInput input) {
    String text = input.text();
    return readInput(
        "the key",
        input.path(),
        path ->
            text != null
                ? KeyFiles.parseSigningKey(text.getBytes(UTF_8), path)
                : KeyFiles.readSigningKey(path));
  }
}
