package dev.deedbook.server;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads the service's classpath resources. */
final class ServerResources {
  private ServerResources() {}

  static byte[] read(String name) {
    try (InputStream in = requireNonNull(ServerResources.class.getResourceAsStream(name))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
