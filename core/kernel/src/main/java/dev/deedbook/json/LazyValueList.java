package dev.deedbook.json;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Function;

/**
 * The items, names or member values of a container in a very large text. A value can take two bytes
 * as text and a hundred as an object, so this list stores its offset and parses it on each access.
 * Long values are retained as objects, so that nested bytes are not parsed again for each enclosing
 * level.
 */
final class LazyValueList<T> extends AbstractList<T> implements RandomAccess {
  /** The length in the text from which a value is kept as an object. */
  static final int RETAINED_BYTES_MIN = 256 << 10;

  private final JsonInput source;
  private final Function<JsonReader, T> parser;
  private final List<T> eagerValues;
  private final Map<Integer, T> retainedByOffset = new HashMap<>();
  private int[] offsets = new int[1];
  private int offsetCount;

  /**
   * Creates a list that starts with the values parsed before the reader reached its eager limit.
   */
  LazyValueList(JsonInput source, List<T> eagerValues, Function<JsonReader, T> parser) {
    this.source = source;
    this.eagerValues = eagerValues;
    this.parser = parser;
  }

  /** Adds the value that the source has just read, which started at {@code offset}. */
  void append(T value, int offset) {
    if (source.position - offset >= RETAINED_BYTES_MIN) {
      retainedByOffset.put(offset, value);
    }
    if (offsetCount == offsets.length) {
      offsets = Arrays.copyOf(offsets, offsetCount + offsetCount / 2 + 1);
    }
    offsets[offsetCount++] = offset;
  }

  @Override
  public T get(int index) {
    if (Objects.checkIndex(index, size()) < eagerValues.size()) {
      return eagerValues.get(index);
    }
    int offset = offsets[index - eagerValues.size()];
    T value = retainedByOffset.isEmpty() ? null : retainedByOffset.get(offset);
    return value != null ? value : parser.apply(JsonReader.createAtOffset(source, offset));
  }

  @Override
  public int size() {
    return eagerValues.size() + offsetCount;
  }
}
