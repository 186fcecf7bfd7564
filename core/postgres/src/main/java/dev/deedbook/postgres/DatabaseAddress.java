package dev.deedbook.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.newsclub.net.unix.AFUNIXSocketFactory;

/** The servers that a connection URL names, and the JDBC driver's settings for each. */
final class DatabaseAddress {
  private static final Map<String, String> DRIVER_NAMES_BY_PARAMETER =
      Map.of(
          "user", "user",
          "password", "password",
          "sslmode", "sslmode",
          "sslrootcert", "sslrootcert",
          "sslcert", "sslcert",
          "sslkey", "sslkey",
          "channel_binding", "channelBinding",
          "connect_timeout", "connectTimeout",
          "application_name", "ApplicationName",
          "options", "options");

  /** One attempt to connect. {@code serverType} is the driver's {@code targetServerType}. */
  record Target(DatabaseHost host, String serverType) {}

  private final Map<String, String> parameters;
  private final List<DatabaseHost> hosts;
  private final List<String> serverTypes;
  private final String encodedDatabase;

  /** {@code defaultPassword} applies if {@code url} has none. */
  DatabaseAddress(String url, @Nullable String defaultPassword) {
    parameters = ConnectionUrl.parseParameters(url);
    if (defaultPassword != null) {
      parameters.putIfAbsent("password", defaultPassword);
    }
    hosts =
        DatabaseHost.parseList(
            requireNonNull(parameters.get("host")), requireNonNull(parameters.get("port")));
    // A standby takes no writes, and one that lags looks like a ledger that was rolled back.
    serverTypes =
        parseServerTypes(
            parameters.getOrDefault("target_session_attrs", hosts.size() > 1 ? "primary" : "any"));
    String user = parameters.getOrDefault("user", System.getProperty("user.name"));
    encodedDatabase = DatabaseHost.encodeUrlComponent(parameters.getOrDefault("dbname", user));
    requireValue("channel_binding", "disable|prefer|require", "disable, prefer or require");
    requireValue("connect_timeout", "[0-9]{1,6}", "a number of seconds");
  }

  /** Takes libpq's values and the driver's. Every host is tried for one type before the next. */
  private static List<String> parseServerTypes(String value) {
    return switch (value) {
      case "any" -> List.of("any");
      case "primary", "read-write" -> List.of("primary");
      case "standby", "read-only", "secondary" -> List.of("secondary");
      case "prefer-standby", "preferSecondary" -> List.of("secondary", "any");
      case "preferPrimary" -> List.of("primary", "any");
      default ->
          throw new IllegalArgumentException(
              "target_session_attrs must be any, primary, read-write, standby, read-only or prefer-standby");
    };
  }

  private void requireValue(String name, String regex, String expected) {
    String value = parameters.get(name);
    if (value != null && !value.matches(regex)) {
      throw new IllegalArgumentException(name + " must be " + expected);
    }
  }

  String getLedgerName() {
    return parameters.getOrDefault("ledger", Database.DEFAULT_LEDGER);
  }

  /** In the order in which to try them. */
  List<Target> getTargets() {
    return serverTypes.stream()
        .flatMap(serverType -> hosts.stream().map(host -> new Target(host, serverType)))
        .toList();
  }

  String getJdbcUrl(DatabaseHost host) {
    return "jdbc:postgresql://"
        + (host.isUnixSocket() ? new DatabaseHost("localhost", host.port()) : host)
        + "/"
        + encodedDatabase;
  }

  Properties getDriverSettings(Target target) {
    var settings = new Properties();
    DRIVER_NAMES_BY_PARAMETER.forEach((name, driverName) -> {
      if (parameters.containsKey(name)) {
        settings.setProperty(driverName, parameters.get(name));
      }
    });
    settings.setProperty("targetServerType", target.serverType());
    if (target.host().isUnixSocket()) {
      settings.setProperty("socketFactory", AFUNIXSocketFactory.FactoryArg.class.getName());
      settings.setProperty("socketFactoryArg", target.host().getSocketPath());
      // The server offers no TLS on a Unix socket, and libpq ignores sslmode there.
      settings.setProperty("sslmode", "disable");
    } else if (impliesTls(target.host())) {
      settings.setProperty("sslmode", "verify-full");
    }
    return settings;
  }

  /** The driver's own default checks no certificate, and falls back to plain text. */
  private boolean impliesTls(DatabaseHost host) {
    return host.isRemote() && !parameters.containsKey("sslmode");
  }

  /** Returns a hint for a connection error if sslmode=verify-full was implied, and otherwise "". */
  String getTlsHint() {
    return hosts.stream().anyMatch(this::impliesTls)
        ? " A remote host uses sslmode=verify-full unless the URL sets sslmode; specify the root certificate with sslrootcert=FILE."
        : "";
  }

  /** Without the user and the password. */
  @Override
  public String toString() {
    return hosts.stream()
        .map(DatabaseHost::toString)
        .collect(joining(",", "postgres://", "/" + encodedDatabase));
  }
}
