package dev.deedbook.files;

import dev.deedbook.json.JsonWriter;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A byte buffer in an owner-only temporary file, which is deleted on close. Not thread-safe. */
public final class SpoolFile implements Closeable {
  private static final int BUFFER_BYTES = 64 << 10;

  private final FileChannel file;
  private final OutputStream out;
  private long length;

  public SpoolFile() throws IOException {
    file =
        FileChannel.open(
            Files.createTempFile("deedbook", ".spool"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    out = new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES);
  }

  public void add(JsonWriter text) throws IOException {
    out.write(text.getBuffer(), 0, text.length());
    length += text.length();
  }

  public void add(byte[] bytes) throws IOException {
    out.write(bytes);
    length += bytes.length;
  }

  public long length() {
    return length;
  }

  /**
   * Returns all bytes added. Nothing may be added afterwards, and the stream need not be closed.
   */
  public InputStream openInputStream() throws IOException {
    out.flush();
    return Channels.newInputStream(file.position(0));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
