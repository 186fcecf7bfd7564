package dev.deedbook.mcp.proxy;

import dev.deedbook.event.JsonSpan;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;

/** A connection to a server, one message at a time. Thread-safe. */
interface UpstreamConnection {
  /** Receives the server's messages, on any thread. */
  interface Listener {
    /** Receives one message as a line, including the line terminator. */
    void onMessage(byte[] line) throws IOException;

    /** Returns the destination for a message that exceeds the size limit. */
    OutputStream openOverflowStream() throws IOException;

    /** Reports that {@code request} will get no response from the server. */
    default void onRequestFailed(JsonSpan request, String cause) throws IOException {}
  }

  void sendMessage(byte[] line, JsonSpan parsed) throws IOException;

  /** Signals that no further message will be sent. */
  void closeInput();

  /** Completes with an exit code once every message from the server has been delivered. */
  CompletableFuture<Integer> getExitFuture();
}
