package dev.deedbook.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.entry.AccessToken;
import dev.deedbook.entry.Timestamps;
import dev.deedbook.json.Json;
import dev.deedbook.ledger.error.LedgerException;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.LedgerPart;
import dev.deedbook.store.ReadSession;
import dev.deedbook.store.StorageView;
import dev.deedbook.store.Store;
import dev.deedbook.tlog.Anchor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Read-only access to the bytes of a service's ledger. The client verifies and indexes them like a
 * local directory, without trusting the service.
 */
public record ServiceStore(ServiceClient service) implements Store {
  private static final int INITIAL_WINDOW_BYTES = 16 << 10;
  public static final int WINDOW_BYTES_MAX = 4 << 20;

  @Override
  public String getLocation() {
    return service.getAddress();
  }

  @Override
  public ReadSession lockForReading() throws IOException {
    return new ServiceReadSession(service);
  }

  @Override
  public byte[] peekCheckpoint() throws IOException {
    return new ServiceReadSession(service).readCheckpoint();
  }

  @Override
  public Store resolveStore(String location) {
    return new DirectoryStore(Path.of(location), new DurableFiles());
  }

  /** The bytes up to one checkpoint. The parts are append-only, so no lock is needed. */
  public static final class ServiceReadSession implements ReadSession {
    private final ServiceClient service;
    private final Json state;

    ServiceReadSession(ServiceClient service) throws IOException {
      this.service = service;
      state = service.fetchState();
    }

    /** The client's token, with the members that the service puts into an entry. */
    public AccessToken getToken() {
      return new AccessToken(
          service.hashToken(), state.get("actor").asText(), true, true, false, 0);
    }

    /** The service's clock when it returned the checkpoint. */
    public Instant getTime() throws LedgerException {
      String time = state.get("time").asTextOrNull();
      if (time == null) {
        throw LedgerException.createRefused(
            service.getAddress() + " does not support transactions. Upgrade the service");
      }
      return Timestamps.parse(time);
    }

    @Override
    public byte[] readCheckpoint() {
      return state.get("checkpoint").asText().getBytes(UTF_8);
    }

    @Override
    public long getLength(LedgerPart part) {
      return state.get("bytes").get(part.getJsonName()).asLong();
    }

    @Override
    public InputStream open(LedgerPart part, long offset) {
      return new RangeInputStream(service, part, offset, getLength(part));
    }

    @Override
    public SortedMap<String, byte[]> readAnchors() throws IOException {
      var anchors = new TreeMap<String, byte[]>();
      long size = state.get("size").asLong();
      ServiceClient.parseResponse(service.getBytes("/v1/anchors"))
          .get("anchors")
          .asList(Anchor::fromJson)
          .stream()
          .filter(anchor -> anchor.checkpoint().size() <= size)
          .forEach(anchor -> anchors.put(anchor.getFileName(), anchor.toBytes()));
      return anchors;
    }

    @Override
    public boolean exists() {
      return true;
    }

    @Override
    public long getRevision() {
      return 0;
    }

    @Override
    public StorageView createSnapshot() {
      return this;
    }

    @Override
    public byte @Nullable [] readMoveMarker() {
      return null;
    }
  }

  /**
   * Fetches growing ranges, so that reading one line is cheap and a whole part takes few requests.
   */
  private static final class RangeInputStream extends InputStream {
    private final ServiceClient service;
    private final LedgerPart part;
    private final long endOffset;
    private long offset;
    private int windowBytes = INITIAL_WINDOW_BYTES;
    private ByteArrayInputStream window = new ByteArrayInputStream(new byte[0]);

    RangeInputStream(ServiceClient service, LedgerPart part, long offset, long end) {
      this.service = service;
      this.part = part;
      this.offset = offset;
      this.endOffset = end;
    }

    private InputStream fillWindow(int requestedBytes) throws IOException {
      if (window.available() == 0 && offset < endOffset) {
        windowBytes = Math.clamp(requestedBytes, windowBytes, WINDOW_BYTES_MAX);
        byte[] bytes =
            service.getBytes(
                "/v1/parts/"
                    + part.getJsonName()
                    + "?offset="
                    + offset
                    + "&length="
                    + Math.min(windowBytes, endOffset - offset));
        window = new ByteArrayInputStream(bytes);
        offset += bytes.length;
        windowBytes = Math.min(WINDOW_BYTES_MAX, windowBytes * 8);
      }
      return window;
    }

    @Override
    public int read() throws IOException {
      return fillWindow(1).read();
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      return length == 0 ? 0 : fillWindow(length).read(bytes, from, length);
    }
  }
}
