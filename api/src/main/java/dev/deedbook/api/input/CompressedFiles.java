package dev.deedbook.api.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.deedbook.spans.SpanImport;
import dev.deedbook.stream.GzipStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Opens transcripts and traces, which may be compressed with gzip or Zstandard. */
public final class CompressedFiles {
  private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};

  private CompressedFiles() {}

  /** Detects gzip by its magic number too, since a saved request body or a pipe has any name. */
  public static InputStream open(Path file) throws IOException {
    var in = new PushbackInputStream(Files.newInputStream(file), GZIP_MAGIC.length);
    try {
      byte[] magic = in.readNBytes(GZIP_MAGIC.length);
      in.unread(magic);
      return file.toString().endsWith(".gz") || Arrays.equals(magic, GZIP_MAGIC)
          ? new GzipStream(in, 1 << 16)
          : file.toString().endsWith(".zst") ? new ZstdInputStreamNoFinalizer(in) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Returns false for an unreadable file, whose next reader reports the error. */
  public static boolean containsSpans(Path file) {
    try (InputStream in = open(file)) {
      return SpanImport.looksLikeSpanFile(in);
    } catch (IOException e) {
      return false;
    }
  }
}
