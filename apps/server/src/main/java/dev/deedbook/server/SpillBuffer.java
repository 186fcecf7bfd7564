package dev.deedbook.server;

import dev.deedbook.files.SpoolFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import javax.crypto.Cipher;
import javax.crypto.CipherInputStream;
import javax.crypto.KeyGenerator;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a request or a response while a client transfers them. They are on the heap while
 * the shared pool has permits, and in a temporary file beyond that. Not thread-safe.
 */
final class SpillBuffer extends OutputStream {
  /** A buffer up to this size takes no permits from the pool. */
  static final int UNPOOLED_BYTES_MAX = 16 << 10;

  private static final int BLOCK_BYTES = 64 << 10;
  private static final int IV_BYTES = 16;

  private final Semaphore pool;
  private final List<byte[]> blocks = new ArrayList<>();
  private @Nullable EncryptedFile overflow;
  private int pooledBytes;
  private long length;

  /**
   * The bytes are not redacted yet, and erasure cannot reach freed disk blocks, so the key is never
   * stored.
   */
  private static final class EncryptedFile {
    final SecretKey key;
    final Cipher encryption;
    final SpoolFile file;

    EncryptedFile() throws IOException {
      try {
        key = KeyGenerator.getInstance("AES").generateKey();
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
      encryption = createCipher(Cipher.ENCRYPT_MODE);
      file = new SpoolFile();
    }

    /** The key encrypts one stream, so its counter may start at zero. */
    Cipher createCipher(int mode) {
      try {
        Cipher cipher = Cipher.getInstance("AES/CTR/NoPadding");
        cipher.init(mode, key, new IvParameterSpec(new byte[IV_BYTES]));
        return cipher;
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** {@code pool} has a permit for each byte that all buffers together may keep on the heap. */
  SpillBuffer(Semaphore pool) {
    this.pool = pool;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  @Override
  public void write(byte[] bytes, int offset, int count) throws IOException {
    for (int from = offset; from < offset + count; from += BLOCK_BYTES) {
      addBlock(Arrays.copyOfRange(bytes, from, Math.min(from + BLOCK_BYTES, offset + count)));
    }
  }

  private void addBlock(byte[] block) throws IOException {
    length += block.length;
    if (length <= UNPOOLED_BYTES_MAX) {
      blocks.add(block);
    } else if (overflow == null && pool.tryAcquire(block.length)) {
      pooledBytes += block.length;
      blocks.add(block);
    } else {
      overflow = overflow != null ? overflow : new EncryptedFile();
      overflow.file.add(overflow.encryption.update(block));
    }
  }

  long getLength() {
    return length;
  }

  /**
   * All bytes from the start. It invalidates an earlier stream, and nothing may be written
   * afterwards.
   */
  InputStream openStream() throws IOException {
    var streams = new ArrayList<InputStream>();
    blocks.forEach(block -> streams.add(new ByteArrayInputStream(block)));
    if (overflow != null) {
      streams.add(
          new CipherInputStream(
              overflow.file.openInputStream(), overflow.createCipher(Cipher.DECRYPT_MODE)) {
            // A sequence closes each stream at its end, which would delete the file.
            @Override
            public void close() {}
          });
    }
    return new SequenceInputStream(Collections.enumeration(streams));
  }

  @Override
  public void close() throws IOException {
    blocks.clear();
    pool.release(pooledBytes);
    pooledBytes = 0;
    if (overflow != null) {
      overflow.file.close();
      overflow = null;
    }
  }
}
