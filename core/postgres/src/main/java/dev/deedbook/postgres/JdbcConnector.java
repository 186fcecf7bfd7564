package dev.deedbook.postgres;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Properties;
import org.postgresql.Driver;

/** Connects to the first suitable host of an address. */
final class JdbcConnector {
  private static final String CONNECT_TIMEOUT_SECONDS = "10";
  private static final int READ_TIMEOUT_MILLIS = 60_000;

  private JdbcConnector() {}

  /**
   * The driver could take the list of hosts, but shares one timeout and one sslmode among them. A
   * host that hangs would then leave no time for the next.
   */
  static Connection connect(DatabaseAddress address) throws IOException {
    var failures = new LinkedHashMap<DatabaseHost, SQLException>();
    for (DatabaseAddress.Target target : address.getTargets()) {
      try {
        return connectToTarget(address, target);
      } catch (SQLException e) {
        failures.put(target.host(), e);
      }
    }
    var message = new StringBuilder("cannot connect to " + address + ":");
    failures.forEach((host, failure) -> {
      if (host.isUnixSocket() || failures.size() > 1) {
        message.append(" [").append(host.isUnixSocket() ? host.getSocketPath() : host);
        message.append(']');
      }
      message.append(' ').append(failure.getMessage());
    });
    throw new IOException(message + address.getTlsHint(), failures.lastEntry().getValue());
  }

  private static Connection connectToTarget(DatabaseAddress address, DatabaseAddress.Target target)
      throws SQLException {
    Properties settings = address.getDriverSettings(target);
    settings.putIfAbsent("ApplicationName", "deedbook");
    settings.putIfAbsent("connectTimeout", CONNECT_TIMEOUT_SECONDS);
    // connectTimeout covers only the TCP handshake, and a server can hang after that.
    settings.setProperty("socketTimeout", settings.getProperty("connectTimeout"));
    settings.setProperty("tcpKeepAlive", "true");
    settings.setProperty("logServerErrorDetail", "false");
    // Rows arrive in binary once a statement is prepared on the server.
    settings.setProperty("prepareThreshold", "1");
    Connection connection =
        requireNonNull(new Driver().connect(address.getJdbcUrl(target.host()), settings));
    try {
      connection.setNetworkTimeout(Runnable::run, READ_TIMEOUT_MILLIS);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }
}
