package dev.deedbook.redact;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Finds any of several hundred keywords in one pass, ignoring case. A bit set of the hashes of
 * their first four characters rejects nearly every index with one multiplication and one load.
 *
 * <p>It is filled during class initialization and only read afterwards.
 */
final class KeywordIndex<T> {
  /** One keyword in the chain of a bucket. Chains are in the order of insertion. */
  static final class Entry<T> {
    final String keyword;
    final T value;
    @Nullable Entry<T> next;
    private final char[] lowerCaseKeyword;

    private Entry(String keyword, T value) {
      this.keyword = keyword;
      lowerCaseKeyword = keyword.toLowerCase(Locale.ROOT).toCharArray();
      this.value = value;
    }

    boolean occursAt(String text, int index) {
      if (index + lowerCaseKeyword.length > text.length()) {
        return false;
      }
      // From the end, since the keywords of a chain mostly share their start.
      for (int i = lowerCaseKeyword.length - 1; i >= 0; i--) {
        char c = text.charAt(index + i);
        if (c != lowerCaseKeyword[i]
            && !(Ascii.isUpperCase(c) && (c | 0x20) == lowerCaseKeyword[i])) {
          return false;
        }
      }
      return true;
    }
  }

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** The low five bits of a letter are the same in both cases. */
  private static final int FOUR_CHARACTERS = 0x1f1f1f1f;

  private static final int THREE_CHARACTERS = 0x1f1f1f;
  private static final int FILTER_BITS = 18;
  private static final int BUCKET_BITS = 10;

  private final long[] filter = new long[1 << FILTER_BITS >> 6];
  private final List<@Nullable Entry<T>> buckets =
      new ArrayList<>(Collections.<@Nullable Entry<T>>nCopies(1 << BUCKET_BITS, null));

  /** Adds each of the space-separated {@code keywords}, which need three characters or more. */
  void addAll(String keywords, T value) {
    for (String keyword : keywords.split(" ", -1)) {
      add(keyword, value);
    }
  }

  void add(String keyword, T value) {
    int prefix = keyword.charAt(0) | keyword.charAt(1) << 8 | keyword.charAt(2) << 16;
    if (keyword.length() > 3) {
      addToFilter(prefix | keyword.charAt(3) << 24);
    } else {
      for (int fourth = 0; fourth < 32; fourth++) {
        addToFilter(prefix | fourth << 24);
      }
    }
    var entry = new Entry<>(keyword, value);
    int bucket = hash(prefix & THREE_CHARACTERS, BUCKET_BITS);
    Entry<T> last = buckets.get(bucket);
    if (last == null) {
      buckets.set(bucket, entry);
      return;
    }
    while (last.next != null) {
      last = last.next;
    }
    last.next = entry;
  }

  /** Returns one byte for each char of {@code text}, which is the form that the index searches. */
  static byte[] toBytes(String text) {
    byte[] bytes = text.getBytes(ISO_8859_1);
    if (bytes.length < text.length()) {
      // The encoder replaced each surrogate pair with one byte.
      bytes = new byte[text.length()];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) text.charAt(i);
      }
    }
    return bytes;
  }

  /** Returns the next index at which a keyword may start and four bytes remain, or -1. */
  int findCandidate(byte[] text, int fromIndex) {
    long[] words = filter;
    for (int i = fromIndex; i < text.length - 3; i++) {
      int bit = hash((int) INTS.get(text, i) & FOUR_CHARACTERS, FILTER_BITS);
      if ((words[bit >>> 6] & 1L << bit) != 0) {
        return i;
      }
    }
    return -1;
  }

  /** Returns the chain of keywords that may start at an index from {@link #findCandidate}. */
  @Nullable Entry<T> getChain(byte[] text, int index) {
    return buckets.get(hash((int) INTS.get(text, index) & THREE_CHARACTERS, BUCKET_BITS));
  }

  private void addToFilter(int window) {
    int bit = hash(window & FOUR_CHARACTERS, FILTER_BITS);
    filter[bit >>> 6] |= 1L << bit;
  }

  private static int hash(int window, int bitCount) {
    return (window * 0x9e3779b1) >>> -bitCount;
  }
}
