package dev.deedbook.server;

import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** A map of bounded size that evicts the least recently written key. Thread-safe. */
final class BoundedCache<K, V> {
  private final int sizeMax;
  private final LinkedHashMap<K, V> values = new LinkedHashMap<>();

  BoundedCache(int sizeMax) {
    this.sizeMax = sizeMax;
  }

  synchronized @Nullable V get(K key) {
    return values.get(key);
  }

  /** Removes and returns a value, so that the caller has exclusive use of it. */
  synchronized @Nullable V remove(K key) {
    return values.remove(key);
  }

  synchronized void put(K key, V value) {
    values.putLast(key, value);
    if (values.size() > sizeMax) {
      values.pollFirstEntry();
    }
  }
}
