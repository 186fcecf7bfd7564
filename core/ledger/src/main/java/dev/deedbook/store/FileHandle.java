package dev.deedbook.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** A file that is open for writing. No change is durable before {@link #sync}. */
public interface FileHandle extends Closeable {
  /**
   * Reads from {@code offset} until {@code buffer} is full or the file ends, and returns the byte
   * count.
   */
  int read(long offset, byte[] buffer) throws IOException;

  void write(long offset, byte[] bytes, int from, int length) throws IOException;

  void resize(long length) throws IOException;

  void sync() throws IOException;

  /** Returns a stream that writes from offset 0. Closing it leaves the file open. */
  default OutputStream createOutputStream() {
    return new OutputStream() {
      private long offset;

      @Override
      public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        FileHandle.this.write(offset, bytes, from, length);
        offset += length;
      }
    };
  }
}
