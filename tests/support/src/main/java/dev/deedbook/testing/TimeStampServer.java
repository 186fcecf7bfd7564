package dev.deedbook.testing;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.stream.Stream;

/**
 * OpenSSL as a time-stamp authority on loopback. The path /replayed repeats the last response. Its
 * root is NAME-root.pem in the parent directory.
 */
public final class TimeStampServer implements AutoCloseable {
  private static final String TIME_STAMPING_EXTENSIONS =
      " -addext extendedKeyUsage=critical,timeStamping -addext basicConstraints=CA:FALSE";

  private final HttpServer server;
  private final Path directory;

  public TimeStampServer(Path parent, String name) throws IOException {
    directory = Files.createDirectories(parent.resolve(name));
    Files.writeString(
        directory.resolve("config"),
        """
        [tsa]
        default_tsa = own
        [own]
        serial = serial
        signer_cert = signer.pem
        signer_key = signer.key
        signer_digest = sha256
        ess_cert_id_alg = sha256
        default_policy = 1.2.3.4
        digests = sha256
        """);
    String requestCommand = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 ";
    runOpenssl(requestCommand + "-keyout root.key -out ../" + name + "-root.pem -subj /CN=Root");
    runOpenssl(
        requestCommand
            + "-keyout signer.key -out signer.pem -subj /CN=Clock -CAkey root.key -CA ../"
            + name
            + "-root.pem"
            + TIME_STAMPING_EXTENSIONS);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Files.write(directory.resolve("query"), exchange.getRequestBody().readAllBytes());
            if (!exchange.getRequestURI().getPath().equals("/replayed")) {
              runOpenssl("ts -reply -config config -queryfile query -out reply");
            }
            exchange.sendResponseHeaders(200, 0);
            Files.copy(directory.resolve("reply"), exchange.getResponseBody());
          }
        });
    server.start();
  }

  /** Switches to an RSA key under an intermediate certificate, which is embedded in each token. */
  public void useIntermediateCertificate() throws IOException {
    String requestCommand = "req -x509 -newkey rsa:2048 -nodes -days 1 ";
    runOpenssl(
        requestCommand
            + "-keyout intermediate.key -out intermediate.pem -subj /CN=Intermediate -CAkey root.key -CA ../"
            + directory.getFileName()
            + "-root.pem");
    runOpenssl(
        requestCommand
            + "-keyout signer.key -out signer.pem -subj /CN=Rsa -CAkey intermediate.key -CA intermediate.pem"
            + TIME_STAMPING_EXTENSIONS);
    Files.writeString(
        directory.resolve("config"), "certs = intermediate.pem\n", StandardOpenOption.APPEND);
  }

  /**
   * Revokes {@code certificates}, which the root issued, and writes the revocation list as NAME.crl
   * in the parent directory.
   */
  public void writeRevocationList(String... certificates) throws IOException {
    Files.writeString(directory.resolve("issued"), "");
    Files.writeString(
        directory.resolve("ca"), "[ca]\ndefault_ca = own\n[own]\ndatabase = issued\n");
    String name = "../" + directory.getFileName();
    String caCommand = "ca -config ca -md sha256 -keyfile root.key -cert " + name + "-root.pem ";
    for (String certificate : certificates) {
      runOpenssl(caCommand + "-revoke " + certificate);
    }
    runOpenssl(caCommand + "-gencrl -crldays 1 -out " + name + ".crl");
  }

  public void runOpenssl(String arguments) throws IOException {
    ProcessResult.runCommand(
            directory,
            Map.of(),
            Stream.concat(
                    Stream.of(TestResources.findExecutable("openssl")),
                    Stream.of(arguments.split(" ", -1)))
                .toList())
        .assertExitCode(0);
  }

  public String getUrl() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
