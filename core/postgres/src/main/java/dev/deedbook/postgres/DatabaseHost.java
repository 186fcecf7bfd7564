package dev.deedbook.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.remote.ServiceClient;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * One server of a connection URL.
 *
 * @param name a DNS name, an IP address without brackets, or the directory of a Unix socket
 */
record DatabaseHost(String name, int port) {
  private static final int DEFAULT_PORT = 5432;
  private static final int PORT_MAX = 65_535;
  private static final String PACKAGED_SOCKET_DIRECTORY = "/var/run/postgresql";

  /** Parses libpq's {@code host} and {@code port} lists. A single port applies to every host. */
  static List<DatabaseHost> parseList(String hostList, String portList) {
    String[] names = hostList.split(",", -1);
    String[] ports = portList.split(",", -1);
    if (ports.length != 1 && ports.length != names.length) {
      throw new IllegalArgumentException(
          "the database's address has " + ports.length + " ports for " + names.length + " hosts");
    }
    var hosts = new ArrayList<DatabaseHost>();
    for (int i = 0; i < names.length; i++) {
      hosts.add(new DatabaseHost(parseName(names[i]), parsePort(ports[ports.length == 1 ? 0 : i])));
    }
    return List.copyOf(hosts);
  }

  private static String parseName(String name) {
    if (name.isEmpty()) {
      // libpq's default is set when it is built: the first by Linux distributions, else /tmp.
      return Files.isDirectory(Path.of(PACKAGED_SOCKET_DIRECTORY))
          ? PACKAGED_SOCKET_DIRECTORY
          : "/tmp";
    }
    if (name.matches("/[^\\x00]*")) {
      return name;
    }
    if (!name.matches("[\\w.-]+|[0-9A-Fa-f:.]+")) {
      throw new IllegalArgumentException(
          "the database's host must be a name, an IP address or the absolute path of a socket directory");
    }
    return name.toLowerCase(Locale.ROOT);
  }

  private static int parsePort(String text) {
    int port =
        text.isEmpty() ? DEFAULT_PORT : text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
    if (port == 0 || port > PORT_MAX) {
      throw new IllegalArgumentException("the database's port must be from 1 to " + PORT_MAX);
    }
    return port;
  }

  boolean isUnixSocket() {
    return name.startsWith("/");
  }

  boolean isRemote() {
    return !isUnixSocket() && !ServiceClient.isLoopback(name);
  }

  String getSocketPath() {
    return name + "/.s.PGSQL." + port;
  }

  static String encodeUrlComponent(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** The host and port in URL syntax. */
  @Override
  public String toString() {
    return (!isUnixSocket() && name.contains(":") ? "[" + name + "]" : encodeUrlComponent(name))
        + ":"
        + port;
  }
}
