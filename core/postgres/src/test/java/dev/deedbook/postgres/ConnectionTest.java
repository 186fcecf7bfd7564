package dev.deedbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.testing.TestPostgresServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The forms of a URL against real servers. Where libpq takes the form, psql must agree. */
class ConnectionTest {
  private static final String CREDENTIALS =
      TestPostgresServer.USER + ":" + TestPostgresServer.PASSWORD + "@";
  private static final String SESSION_QUERY =
      """
      SELECT concat_ws(' ', current_setting('port'),
        CASE WHEN ssl THEN 'tls' WHEN inet_client_addr() IS NULL THEN 'socket' ELSE 'tcp' END)
      FROM pg_stat_ssl WHERE pid = pg_backend_pid()
      """;

  private static TestPostgresServer primary;
  private static TestPostgresServer standby;
  private static Path primaryCertificate;

  @BeforeAll
  static void startServers() throws IOException {
    primary = new TestPostgresServer();
    primaryCertificate = primary.enableTls();
    standby = new TestPostgresServer();
    standby.restartAsStandby();
  }

  @AfterAll
  static void stopServers() {
    for (TestPostgresServer server : new TestPostgresServer[] {primary, standby}) {
      if (server != null) {
        server.close();
      }
    }
  }

  private static String createUrl(String authority, String query) {
    return "postgresql://" + CREDENTIALS + authority + "/postgres?" + query;
  }

  private static String getAuthority(TestPostgresServer server) {
    return "127.0.0.1:" + server.getPort();
  }

  private static String describeSession(String url) throws IOException {
    var connection = new PooledConnection(new DatabaseAddress(url, null));
    try {
      return connection.query(SESSION_QUERY, row -> row.getString(1)).getFirst();
    } finally {
      connection.close();
    }
  }

  private static void assertConnects(
      String url, TestPostgresServer expectedServer, String expectedTransport) throws IOException {
    assertThat(describeSession(url))
        .isEqualTo(expectedServer.getPort() + " " + expectedTransport)
        .isEqualTo(primary.executeSql(url, SESSION_QUERY));
  }

  private static void assertRejected(String url, String expectedMessage) {
    assertThatThrownBy(() -> describeSession(url))
        .hasMessageContaining(expectedMessage)
        .hasMessageNotContaining(TestPostgresServer.PASSWORD);
    primary.runClient("psql", "-Xw", "-d", url, "-c", "SELECT 1").assertExitCode(2);
  }

  @Test
  void connectsThroughAUnixSocket() throws IOException {
    String directory = primary.getSocketDirectory().toString();
    int port = primary.getPort();
    for (String url :
        List.of(
            createUrl(directory.replace("/", "%2F") + ":" + port, ""),
            createUrl("", "host=" + directory + "&port=" + port + "&sslmode=require"))) {
      assertConnects(url, primary, "socket");
    }
    assertRejected(createUrl("", "host=" + directory + "&port=1"), directory + "/.s.PGSQL.1");
  }

  @Test
  void requiresChannelBindingWhenAsked() throws IOException {
    String query = "channel_binding=require&sslmode=";
    assertConnects(createUrl(getAuthority(primary), query + "require"), primary, "tls");
    assertRejected(createUrl(getAuthority(primary), query + "disable"), "hannel");
    assertRejected(createUrl(getAuthority(standby), query + "prefer"), "hannel");
  }

  @Test
  void checksTheCertificateAgainstANamedRoot() throws IOException {
    String url = createUrl(getAuthority(primary), "sslmode=require&sslrootcert=");
    assertConnects(url + primaryCertificate, primary, "tls");
    assertRejected(url + standby.createCertificate(), "certif");
  }

  @Test
  void choosesAmongHostsByTheirRole() throws IOException {
    String standbyFirst = getAuthority(standby) + "," + getAuthority(primary);
    String primaryFirst = getAuthority(primary) + "," + getAuthority(standby);
    String query = "target_session_attrs=";
    assertThat(describeSession(createUrl(standbyFirst, ""))).isEqualTo(primary.getPort() + " tls");
    assertConnects(createUrl(standbyFirst, query + "read-write"), primary, "tls");
    assertConnects(createUrl(standbyFirst, query + "any"), standby, "tcp");
    assertConnects(createUrl(primaryFirst, query + "prefer-standby"), standby, "tcp");
    assertConnects(createUrl(getAuthority(primary), query + "prefer-standby"), primary, "tls");
    assertRejected(createUrl(getAuthority(standby), query + "primary"), "primary");
  }

  @Test
  void failsOverToTheNextHostAfterAFailureOrATimeout() throws IOException {
    // The kernel accepts connections to this socket, and nothing answers them.
    try (var unresponsiveServer = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      String missingSocket = primary.getSocketDirectory().toString().replace("/", "%2F") + ":1";
      String hosts =
          missingSocket
              + ",127.0.0.1:"
              + unresponsiveServer.getLocalPort()
              + ","
              + getAuthority(primary);
      assertConnects(createUrl(hosts, "connect_timeout=3"), primary, "tls");
    }
  }

  @Test
  void connectsWithAJdbcUrl() throws IOException {
    String url =
        "jdbc:postgresql://%s,%s/postgres?user=%s&password=%s&targetServerType=primary&channelBinding=require"
            .formatted(
                getAuthority(standby),
                getAuthority(primary),
                TestPostgresServer.USER,
                TestPostgresServer.PASSWORD);
    assertThat(describeSession(url)).isEqualTo(primary.getPort() + " tls");
  }
}
