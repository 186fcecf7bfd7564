package dev.deedbook.store;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/**
 * A file of the operating system, whose exceptions include its path.
 *
 * <p>It avoids {@code FileChannel}, since interrupting one thread would close the channel and fail
 * the commits that other threads share with it.
 */
final class SystemFileHandle implements FileHandle {
  private final Path path;
  private final RandomAccessFile file;

  SystemFileHandle(Path path, boolean syncsEachWrite) throws IOException {
    this.path = path;
    file = new RandomAccessFile(path.toFile(), syncsEachWrite ? "rwd" : "rw");
  }

  /**
   * Adds {@code path} to {@code failure}, since messages such as "No space left on device" omit it.
   */
  static IOException addPathToException(Path path, IOException failure) {
    if (failure instanceof FileSystemException) {
      return failure;
    }
    var exception = new FileSystemException(path.toString(), null, failure.getMessage());
    exception.initCause(failure);
    return exception;
  }

  @Override
  public int read(long offset, byte[] buffer) throws IOException {
    try {
      file.seek(offset);
      int length = 0;
      while (length < buffer.length) {
        int count = file.read(buffer, length, buffer.length - length);
        if (count < 0) {
          break;
        }
        length += count;
      }
      return length;
    } catch (IOException e) {
      throw addPathToException(path, e);
    }
  }

  @Override
  public void write(long offset, byte[] bytes, int from, int length) throws IOException {
    try {
      file.seek(offset);
      file.write(bytes, from, length);
    } catch (IOException e) {
      throw addPathToException(path, e);
    }
  }

  @Override
  public void resize(long length) throws IOException {
    try {
      file.setLength(length);
    } catch (IOException e) {
      throw addPathToException(path, e);
    }
  }

  @Override
  public void sync() throws IOException {
    try {
      file.getFD().sync();
    } catch (IOException e) {
      throw addPathToException(path, e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
