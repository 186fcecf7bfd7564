package dev.deedbook.server;

import dev.deedbook.capture.Policy;
import dev.deedbook.evidence.ConcernMapping;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The configuration of a service.
 *
 * @param hosts the accepted host names, in lower case, besides loopback and literal addresses
 * @param tls null for plain HTTP
 * @param approvalTimeout how long a call may wait for an approval
 * @param logger receives messages for the operator, on any thread
 */
public record ServerSettings(
    InetSocketAddress address,
    Set<String> hosts,
    @Nullable SSLContext tls,
    @Nullable Policy policy,
    Duration approvalTimeout,
    ConcernMapping concerns,
    String version,
    Consumer<String> logger) {
  String getScheme() {
    return tls == null ? "http" : "https";
  }
}
