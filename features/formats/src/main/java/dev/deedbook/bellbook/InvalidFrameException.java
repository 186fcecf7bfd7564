package dev.deedbook.bellbook;

import java.io.IOException;

/** The length prefix of a frame in a Bellbook log is out of range. */
final class InvalidFrameException extends IOException {
  private static final long serialVersionUID = 1;

  InvalidFrameException(int length, int lengthMax) {
    super("frame length " + Integer.toUnsignedString(length) + " exceeds " + lengthMax + " bytes");
  }
}
