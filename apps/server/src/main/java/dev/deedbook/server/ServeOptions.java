package dev.deedbook.server;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.Version;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.input.AnchorTargets;
import dev.deedbook.api.input.ConcernMappingLoader;
import dev.deedbook.api.policy.PolicyLoader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The options of a service, as a user gives them.
 *
 * @param port 0 for any free port; the default is 8740
 * @param bind the address to listen on; the default is 127.0.0.1
 * @param host the names by which clients may address it
 * @param allowHttp whether to serve a non-loopback address without TLS
 * @param database the URL of a database whose ledgers are all served
 * @param anchorEvery the interval between anchors; the default is one hour
 * @param concerns a file that maps further actions to governance concerns
 */
public record ServeOptions(
    @Nullable Long port,
    @Nullable String bind,
    List<String> host,
    @Nullable Path tlsCert,
    @Nullable Path tlsKey,
    boolean allowHttp,
    @Nullable String database,
    @Nullable Duration anchorEvery,
    AnchorTargets anchorTargets,
    @Nullable Path concerns) {
  private static final int DEFAULT_PORT = 8740;

  public ServeOptions {
    RequestChecks.require(
        anchorEvery == null || (!anchorEvery.isZero() && !anchorTargets.isEmpty()),
        "--anchor-every needs a time above zero, and --tsa or --witness");
  }

  Duration getAnchorInterval() {
    return requireNonNullElse(anchorEvery, Duration.ofHours(1));
  }

  /** Reads the files that the options name. The policy must load at start-up. */
  ServerSettings createSettings(
      OperationContext context, PolicyOptions policyOptions, Consumer<String> log)
      throws IOException {
    var address =
        new InetSocketAddress(
            requireNonNullElse(bind, "127.0.0.1"),
            (int) RequestChecks.requireInRange("port", port, 0, 65_535, DEFAULT_PORT));
    RequestChecks.require(!address.isUnresolved(), "--bind needs an address of this machine");
    SSLContext tls =
        tlsCert == null && tlsKey == null
            ? null
            : TlsContexts.fromPemFiles(
                context.resolvePath(RequestChecks.requirePresent(tlsCert, "tls-cert")),
                context.resolvePath(RequestChecks.requirePresent(tlsKey, "tls-key")));
    RequestChecks.require(
        tls != null || allowHttp || address.getAddress().isLoopbackAddress(),
        "on a non-loopback address, tokens would be sent unencrypted. Give --tls-cert and --tls-key, or else --allow-http");
    Path policyDirectory = policyOptions.policy();
    if (policyDirectory != null) {
      PolicyLoader.loadPolicy(context, policyDirectory);
    }
    return new ServerSettings(
        address,
        host.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet()),
        tls,
        policyOptions.openPolicy(
            context,
            context.getLedger().createOptions().createRedactor(),
            UnaryOperator.identity(),
            log),
        policyOptions.resolveApprovalTimeout(),
        ConcernMappingLoader.read(context, concerns),
        Version.NAME,
        log);
  }
}
