package dev.deedbook.stream;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/**
 * Reads gzip data with any number of members. The JDK's class calls {@link #read} again for each
 * empty member, so a few hundred kilobytes of them overflow the stack.
 */
public final class GzipStream extends GZIPInputStream {
  private boolean isReading;

  public GzipStream(InputStream compressed, int bufferBytes) throws IOException {
    super(compressed, bufferBytes);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (isReading || length == 0) {
      return 0;
    }
    isReading = true;
    try {
      int count = 0;
      while (count == 0) {
        count = super.read(bytes, offset, length);
      }
      return count;
    } finally {
      isReading = false;
    }
  }
}
