package dev.deedbook.redact;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;

/** Text without its colour codes or backslash escapes, and the mapping back to the source. */
final class DecodedText {
  static final char ESCAPE = 0x1b;

  private static final String ESCAPE_LETTERS = "nrt\"'\\/";
  private static final String ESCAPED_CHARACTERS = "\n\r\t\"'\\/";
  private static final List<String> ESCAPE_SPELLINGS =
      List.of("\\x1b[", "\\x1B[", "\\033[", "\\e[");
  private static final int[] NO_EDITS = {};

  final String text;

  /** From {@code decodedIndexes[i]} on, the text continues at {@code sourceIndexes[i]}. */
  private int[] decodedIndexes = NO_EDITS;

  private int[] sourceIndexes = NO_EDITS;
  private int editCount;

  /** Removes the ECMA-48 control sequences of {@code source}. */
  DecodedText(String source) {
    int index = source.indexOf(ESCAPE);
    if (index < 0) {
      text = source;
      return;
    }
    var decoded = new StringBuilder(source.length());
    int copiedEnd = 0;
    for (; index >= 0; index = source.indexOf(ESCAPE, index + 1)) {
      decoded.append(source, copiedEnd, index);
      copiedEnd = findControlSequenceEnd(source, index);
      addEdit(decoded.length(), copiedEnd);
    }
    text = decoded.append(source, copiedEnd, source.length()).toString();
  }

  /** Decodes one level of backslash escapes in a range of {@code source}. Unknown escapes stay. */
  DecodedText(String source, int start, int end) {
    var decoded = new StringBuilder(end - start);
    addEdit(0, start);
    for (int index = start; index < end; ) {
      int backslash = source.indexOf('\\', index, end);
      decoded.append(source, index, backslash < 0 ? end : backslash);
      index = backslash < 0 ? end : appendEscape(source, backslash, end, decoded);
      addEdit(decoded.length(), index);
    }
    text = decoded.toString();
  }

  /** Returns the index after the escape. */
  private static int appendEscape(String source, int index, int end, StringBuilder decoded) {
    int letter = index + 1 < end ? ESCAPE_LETTERS.indexOf(source.charAt(index + 1)) : -1;
    if (letter >= 0) {
      decoded.append(ESCAPED_CHARACTERS.charAt(letter));
      return index + 2;
    }
    if (index + 6 <= end
        && source.charAt(index + 1) == 'u'
        && source.substring(index + 2, index + 6).chars().allMatch(HexFormat::isHexDigit)) {
      decoded.append((char) HexFormat.fromHexDigits(source, index + 2, index + 6));
      return index + 6;
    }
    for (String spelling : ESCAPE_SPELLINGS) {
      if (source.startsWith(spelling, index)) {
        decoded.append(ESCAPE);
        return index + spelling.length() - 1;
      }
    }
    decoded.append('\\');
    return index + 1;
  }

  /** Also covers {@code ESC ( B}, which {@code tput sgr0} prints. */
  private static int findControlSequenceEnd(String source, int escapeIndex) {
    if (source.startsWith("(B", escapeIndex + 1)) {
      return escapeIndex + 3;
    }
    if (source.startsWith("[", escapeIndex + 1)) {
      int index = escapeIndex + 2;
      while (index < source.length()
          && source.charAt(index) >= '0'
          && source.charAt(index) <= '?') {
        index++;
      }
      if (index < source.length() && Ascii.isAlphanumeric(source.charAt(index))) {
        return index + 1;
      }
    }
    return escapeIndex + 1;
  }

  private void addEdit(int decodedIndex, int sourceIndex) {
    if (editCount > 0 && decodedIndexes[editCount - 1] == decodedIndex) {
      editCount--;
    } else if (editCount == decodedIndexes.length) {
      decodedIndexes = Arrays.copyOf(decodedIndexes, 2 * editCount + 8);
      sourceIndexes = Arrays.copyOf(sourceIndexes, decodedIndexes.length);
    }
    decodedIndexes[editCount] = decodedIndex;
    sourceIndexes[editCount++] = sourceIndex;
  }

  boolean hasEditAt(int index) {
    return Arrays.binarySearch(decodedIndexes, 0, editCount, index) >= 0;
  }

  /**
   * Marks the source of each range in {@code masks}.
   *
   * @param coversEscapes whether an edit at the end of a range encodes its last character, as an
   *     escape does, rather than follows it, as a colour code does
   */
  void copyMasksToSource(BitSet masks, boolean coversEscapes, BitSet sourceMasks) {
    for (int start = masks.nextSetBit(0); start >= 0; ) {
      int end = masks.nextClearBit(start);
      sourceMasks.set(
          toSourceIndex(start), coversEscapes ? toSourceIndex(end) : toSourceIndex(end - 1) + 1);
      start = masks.nextSetBit(end);
    }
  }

  private int toSourceIndex(int index) {
    int found = Arrays.binarySearch(decodedIndexes, 0, editCount, index);
    int edit = found >= 0 ? found : -found - 2;
    return edit < 0 ? index : sourceIndexes[edit] + index - decodedIndexes[edit];
  }
}
