package dev.deedbook.table;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A map from tuple keys to {@code int} values. Only the SHA-256 of each key is stored. */
public final class SlotMap {
  public static final int EMPTY = -1;

  private final DigestTable keys;
  private final PagedLongArray values;

  /** The size of the key cache. Consecutive records repeat the same threads, authors and scopes. */
  private static final int KEY_CACHE_SIZE = 256;

  private final @Nullable Object[][] cachedParts = new Object[KEY_CACHE_SIZE][];
  private final Digest[] cachedKeys = new Digest[KEY_CACHE_SIZE];
  private final JsonWriter scratch = new JsonWriter();

  public SlotMap(TableSet tables, String name) {
    keys = new DigestTable(tables, name);
    values = tables.openArray(name + "-values");
  }

  /** Computes the key of a tuple of strings, digests and nulls. The first part is the namespace. */
  public Digest computeKey(@Nullable Object... parts) {
    int cacheIndex = Arrays.hashCode(parts) & (KEY_CACHE_SIZE - 1);
    if (!Arrays.equals(cachedParts[cacheIndex], parts)) {
      cachedKeys[cacheIndex] = hashParts(parts);
      cachedParts[cacheIndex] = parts;
    }
    return cachedKeys[cacheIndex];
  }

  private Digest hashParts(@Nullable Object[] parts) {
    scratch.truncate(0);
    for (Object part : parts) {
      if (part instanceof Digest digest) {
        scratch.writeAscii('#').writeRaw(digest.toBytes());
      } else {
        scratch.writeValue(Json.of((String) part));
      }
    }
    return Digest.sha256(scratch);
  }

  /**
   * Returns the slot of {@code key}, and creates it if it is absent. Distinct keys have distinct
   * slots.
   */
  public int getOrCreateSlot(Digest key) {
    return keys.intern(key);
  }

  /** The slot for this key, or {@link #EMPTY} if there is none yet. */
  public int findSlot(Digest key) {
    return keys.indexOf(key);
  }

  /** Returns the value in {@code slot}, or {@link #EMPTY}. */
  public int get(int slot) {
    return slot == EMPTY ? EMPTY : values.getInt(slot) - 1;
  }

  /** Returns the value for {@code key}, or {@link #EMPTY}. */
  public int get(Digest key) {
    return get(findSlot(key));
  }

  public void set(int slot, int value) {
    values.set(slot, value + 1L);
  }

  public void set(Digest key, int value) {
    set(getOrCreateSlot(key), value);
  }
}
