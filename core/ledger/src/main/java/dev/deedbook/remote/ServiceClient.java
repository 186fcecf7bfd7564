package dev.deedbook.remote;

import static java.util.Objects.requireNonNull;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.ledger.error.IntegrityException;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A client of a ledger service. Every checkpoint that the service returns must extend the last one
 * seen at its address. Thread-safe.
 */
public final class ServiceClient {
  private static final long SAVE_INTERVAL_NANOS = 1_000_000_000;

  private final ServiceConnection connection;
  private final UserDirectories home;
  private final Path checkpointFile;
  private final Path actorFile;
  private @Nullable String lastActor;
  private @Nullable ServiceCheckpoint latestCheckpoint;
  private @Nullable ServiceCheckpoint savedCheckpoint;
  private long savedAtNanos = System.nanoTime() - SAVE_INTERVAL_NANOS;
  private volatile boolean isCheckpointVerified;

  /**
   * Reads DEEDBOOK_TOKEN, and the optional DEEDBOOK_CA and DEEDBOOK_ALLOW_HTTP, from {@code
   * environment}. Sends no request.
   */
  public ServiceClient(String address, Map<String, String> environment, UserDirectories home)
      throws IOException {
    connection = new ServiceConnection(address, environment);
    this.home = home;
    checkpointFile = checkpointFile(address, home);
    actorFile = checkpointFile.resolveSibling(connection.hashCredentials().hex() + ".actor");
    latestCheckpoint = loadCheckpoint(checkpointFile);
    savedCheckpoint = latestCheckpoint;
  }

  public static boolean isAddress(String text) {
    return text.startsWith("http://") || text.startsWith("https://");
  }

  /** Whether {@code host} is a loopback name or address. Performs no DNS lookup. */
  public static boolean isLoopback(String host) {
    return host.matches("(?i)localhost|127(\\.[0-9]{1,3}){3}|\\[?::1]?");
  }

  private static Path checkpointFile(String address, UserDirectories home) {
    return home.getSettingsFile("services")
        .resolve(Digest.sha256(address.replaceFirst("/+$", "")).hex());
  }

  private static @Nullable ServiceCheckpoint loadCheckpoint(Path file) throws IOException {
    try {
      return Files.exists(file)
          ? ServiceCheckpoint.fromJson(Json.parse(TextFiles.read(file)))
          : null;
    } catch (JsonException | IntegrityException e) {
      throw new IOException(file + " is damaged: " + e.getMessage(), e);
    }
  }

  /** False only if the service had no policy when this user last reached it. */
  public static boolean mayHavePolicy(String address, UserDirectories home) {
    try {
      ServiceCheckpoint last = loadCheckpoint(checkpointFile(address, home));
      return last == null || last.hasPolicy();
    } catch (IOException e) {
      return true;
    }
  }

  /** Like {@link #mayHavePolicy(String, UserDirectories)}, with what this client has seen since. */
  public boolean mayHavePolicy() {
    ServiceCheckpoint last = getLatestCheckpoint();
    return last == null || last.hasPolicy();
  }

  /** The actor of this client's token when the service last accepted it, or null. */
  public synchronized @Nullable String findLastActor() throws IOException {
    if (lastActor == null && Files.exists(actorFile)) {
      lastActor = TextFiles.read(actorFile);
    }
    return lastActor;
  }

  private synchronized void saveActor(String actor) throws IOException {
    if (!actor.equals(findLastActor())
        && !DurableFiles.isReadOnly(requireNonNull(actorFile.getParent()))) {
      home.writePrivateFile(actorFile, actor);
    }
    lastActor = actor;
  }

  public String getAddress() {
    return connection.address;
  }

  Digest hashToken() {
    return connection.hashToken();
  }

  static Json parseResponse(byte[] responseBody) {
    return new JsonReader(responseBody).withTolerantDialect().readDocument();
  }

  byte[] getBytes(String route) throws IOException {
    return connection.sendRequest(route, null, Map.of());
  }

  /**
   * Posts a write request and then verifies the checkpoint. The checkpoint is also verified before
   * the first write.
   */
  public Json postJson(String route, Json body) throws IOException {
    return parseResponse(
        write(
            route,
            new JsonWriter().writeValue(body).toBytes(),
            Map.of(ServiceConnection.IDEMPOTENCY_KEY, UUID.randomUUID().toString())));
  }

  /**
   * Posts a JSON-RPC message once, since it may not be idempotent. Returns the response body, which
   * may be a JSON-RPC error that came with a 4xx status.
   */
  public byte[] postJsonRpc(String route, byte[] body, Map<String, String> headers)
      throws IOException {
    return write(route, body, headers);
  }

  private byte[] write(String route, byte[] body, Map<String, String> headers) throws IOException {
    if (!isCheckpointVerified) {
      fetchState();
    }
    byte[] responseBody = connection.sendRequest(route, body, headers);
    fetchState();
    return responseBody;
  }

  /**
   * Fetches the latest checkpoint, the part lengths and the token's actor, and verifies that the
   * checkpoint extends the previous one.
   */
  public Json fetchState() throws IOException {
    ServiceCheckpoint previous = getLatestCheckpoint();
    byte[] responseBody =
        getBytes(
            "/v1/checkpoint" + (previous == null ? "" : "?since=" + previous.checkpoint().size()));
    try {
      Json state = parseResponse(responseBody);
      ServiceCheckpoint current = ServiceCheckpoint.fromJson(state);
      if (previous != null) {
        previous.requireExtendedBy(current, state);
      }
      updateLatestCheckpoint(current);
      saveActor(state.get("actor").asText());
      isCheckpointVerified = true;
      return state;
    } catch (JsonException | IntegrityException e) {
      isCheckpointVerified = false;
      throw new LedgerException(
          LedgerException.Problem.INVALID,
          "the ledger at "
              + getAddress()
              + " is invalid: "
              + e.getMessage()
              + (previous == null
                  ? ""
                  : ". The previous checkpoint is saved in "
                      + checkpointFile
                      + "; remove that file only if the service's operator explains the change"),
          e);
    }
  }

  /**
   * A token's actor and permissions, with the ledger parameters that a writer needs.
   *
   * @param space the scope of the ledger's requests
   */
  public record TokenGrant(String actor, boolean canRead, boolean canWrite, Digest space) {}

  public TokenGrant fetchTokenGrant() throws IOException {
    Json state = fetchState();
    return new TokenGrant(
        state.get("actor").asText(),
        state.get("read").asBoolean(),
        state.get("write").asBoolean(),
        Digest.fromHex(state.get("space").asText()));
  }

  private synchronized @Nullable ServiceCheckpoint getLatestCheckpoint() {
    return latestCheckpoint;
  }

  private synchronized void updateLatestCheckpoint(ServiceCheckpoint current) throws IOException {
    latestCheckpoint =
        latestCheckpoint == null
                || current.checkpoint().size() >= latestCheckpoint.checkpoint().size()
            ? current
            : latestCheckpoint;
    if (System.nanoTime() - savedAtNanos >= SAVE_INTERVAL_NANOS) {
      saveCheckpoint();
    }
  }

  /**
   * Durably saves the latest checkpoint, unless another process has saved a later one or the home
   * directory is read-only.
   */
  public synchronized void saveCheckpoint() throws IOException {
    ServiceCheckpoint newest = latestCheckpoint;
    if (newest != null
        && !newest.equals(savedCheckpoint)
        && !DurableFiles.isReadOnly(requireNonNull(checkpointFile.getParent()))) {
      ServiceCheckpoint stored = loadCheckpoint(checkpointFile);
      if (stored == null || stored.checkpoint().size() <= newest.checkpoint().size()) {
        home.writePrivateFile(checkpointFile, newest.toJson().toString());
      }
      savedCheckpoint = newest;
      savedAtNanos = System.nanoTime();
    }
  }
}
