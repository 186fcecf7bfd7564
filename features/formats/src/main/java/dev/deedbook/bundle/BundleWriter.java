package dev.deedbook.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.files.SpoolFile;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.store.DurableFiles;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Accepts the items of a bundle, chains its events, and writes the file. The file is indented, but
 * its hash covers the RFC 8785 form, so each list is spooled to disk in both forms.
 */
final class BundleWriter implements Closeable {
  private static final String MEMBER_START = "\n  ";
  private static final String ITEM_START = "\n    ";

  private final boolean isPublic;
  private final Map<BundleListType, SpooledList> lists = new EnumMap<>(BundleListType.class);
  private final JsonWriter text = new JsonWriter();
  private @Nullable String chainHead;
  private long length;

  private record SpooledList(SpoolFile indented, SpoolFile canonical) {}

  BundleWriter(boolean isPublic) {
    this.isPublic = isPublic;
  }

  /** Appends an item, given in raw form, to a list. */
  void add(BundleListType listing, JsonObject.Builder raw) throws IOException {
    JsonObject.Builder item =
        isPublic ? PublicBundleFilter.filterAllowed(raw.build()).toBuilder() : raw;
    if (listing == BundleListType.EVENTS) {
      chainHead = BundleFormat.computeEventHash(item.put("previousHash", chainHead).build());
      item.put("hash", chainHead);
    }
    SpooledList list = lists.get(listing);
    String comma = list == null ? "" : ",";
    if (list == null) {
      list = new SpooledList(new SpoolFile(), new SpoolFile());
      lists.put(listing, list);
    }
    JsonObject builtItem = item.build();
    list.canonical.add(text.truncate(0).writeAscii(comma).writeCanonical(builtItem));
    list.indented.add(
        writeIndented(
            builtItem, ITEM_START, text.truncate(0).writeAscii(comma).writeAscii(ITEM_START)));
    length += text.length();
    BundleFormat.requireSize(length);
  }

  /** JSON strings contain no literal newline, so every newline is formatting. */
  private static JsonWriter writeIndented(Json value, String lineStart, JsonWriter out) {
    return out.writeRaw(value.toIndentedString().replace("\n", lineStart).getBytes(UTF_8));
  }

  /**
   * Completes the bundle with its {@code raw} outline. The result is valid until {@link #close}.
   */
  DurableFiles.ContentWriter finish(JsonObject raw) throws IOException {
    JsonObject.Builder outline =
        (isPublic ? PublicBundleFilter.filterOutline(raw) : raw).toBuilder();
    JsonObject.Builder hashes =
        Json.newObject().put("algorithm", "sha256").put("eventChainHead", chainHead);
    String hash =
        BundleFormat.computeBundleHash(outline.put("hashes", hashes).build(), this::hashItems);
    JsonObject sealed = outline.put("hashes", hashes.put(BundleFormat.BUNDLE_HASH, hash)).build();
    BundleFormat.requireSize(
        length
            + sealed.toIndentedString().getBytes(UTF_8).length
            + (long) lists.size() * MEMBER_START.length()
            + 1);
    return out -> write(sealed, out);
  }

  private void hashItems(BundleListType listing, MessageDigest hash) throws IOException {
    SpooledList list = lists.get(listing);
    if (list != null) {
      list.canonical
          .openInputStream()
          .transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), hash));
    }
  }

  private void write(JsonObject outline, OutputStream out) throws IOException {
    text.truncate(0);
    for (int i = 0; i < outline.size(); i++) {
      text.writeAscii(i == 0 ? '{' : ',')
          .writeAscii(MEMBER_START)
          .writeString(outline.getName(i))
          .writeAscii(": ");
      SpooledList list = lists.get(BundleListType.findByMemberName(outline.getName(i)));
      if (list == null) {
        writeIndented(outline.getValue(i), MEMBER_START, text);
      } else {
        out.write(text.writeAscii('[').toBytes());
        list.indented.openInputStream().transferTo(out);
        text.truncate(0).writeAscii(MEMBER_START).writeAscii(']');
      }
    }
    out.write(text.writeAscii("\n}\n").toBytes());
    out.flush();
  }

  @Override
  public void close() throws IOException {
    for (SpooledList list : lists.values()) {
      list.indented.close();
      list.canonical.close();
    }
  }
}
