package dev.deedbook.mcp.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

class EventStreamFuzzTest {
  @FuzzTest
  void eventStream(byte[] input) throws IOException {
    var forwarded = new ByteArrayOutputStream();
    var events = new SseReader(new ByteArrayInputStream(input), () -> forwarded);
    for (SseReader.Event event = events.readEvent(); event != null; event = events.readEvent()) {
      forwarded.writeBytes(event.raw());
    }
    assertThat(forwarded.toByteArray()).isEqualTo(input);
  }
}
