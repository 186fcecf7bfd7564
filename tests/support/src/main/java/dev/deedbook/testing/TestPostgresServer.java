package dev.deedbook.testing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A PostgreSQL server for one test, on the loopback interface and in a temporary directory. */
public final class TestPostgresServer implements AutoCloseable {
  public static final String USER = "deedbook";
  public static final String PASSWORD = "only-for-tests";

  private static final boolean IS_ROOT_USER = System.getProperty("user.name").equals("root");

  private final Path binDirectory = findBinDirectory();
  private final Path directory;
  private final int port;
  private final AtomicInteger databaseCount = new AtomicInteger();
  private final Thread shutdownHook = new Thread(this::stopAndDelete);

  /** Creates a cluster and starts it. The test is skipped if PostgreSQL is not installed. */
  public TestPostgresServer() throws IOException {
    directory = Files.createTempDirectory("deedbook-postgres");
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    Files.writeString(directory.resolve("password"), PASSWORD);
    if (IS_ROOT_USER) {
      ProcessResult.runCommand(
              directory, Map.of(), List.of("chown", "-R", "nobody", directory.toString()))
          .assertExitCode(0);
    }
    runAsOwner(
            "initdb",
            "-D",
            "data",
            "-U",
            USER,
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "--no-sync")
        .assertExitCode(0);
    Files.writeString(
        directory.resolve("data/postgresql.conf"),
        "listen_addresses = '127.0.0.1'\nunix_socket_directories = '"
            + directory
            + "'\nport = "
            + port
            + "\n",
        StandardOpenOption.APPEND);
    start();
  }

  /** Debian installs the server programs outside the {@code PATH}. */
  private static Path findBinDirectory() {
    File[] versions = requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
    return Arrays.stream(versions)
        .map(version -> version.toPath().resolve("bin"))
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .max(Comparator.naturalOrder())
        .orElseGet(() -> Path.of(TestResources.findExecutable("initdb")).resolveSibling("."));
  }

  /** Runs a server program as the owner of the cluster, since PostgreSQL cannot run as root. */
  private ProcessResult runAsOwner(String program, String... arguments) {
    var command =
        new ArrayList<String>(IS_ROOT_USER ? List.of("runuser", "-u", "nobody", "--") : List.of());
    command.add(binDirectory.resolve(program).toString());
    command.addAll(List.of(arguments));
    return ProcessResult.runCommand(directory, Map.of(), command);
  }

  /** Starts the server, and returns once it accepts connections. */
  public void start() {
    runAsOwner("pg_ctl", "start", "-w", "-D", "data", "-l", "log").assertExitCode(0);
  }

  /** Ends all sessions, and shuts down cleanly. */
  public void stop() {
    runAsOwner("pg_ctl", "stop", "-w", "-D", "data", "-m", "fast").assertExitCode(0);
  }

  /**
   * Stops the server immediately and without a checkpoint, so that the next start runs crash
   * recovery.
   */
  public void kill() {
    runAsOwner("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate").assertExitCode(0);
  }

  public void restart() {
    stop();
    start();
  }

  /** Restarts the server in recovery mode, where it accepts only reads. */
  public void restartAsStandby() throws IOException {
    stop();
    Files.createFile(directory.resolve("data/standby.signal"));
    Files.setOwner(directory.resolve("data/standby.signal"), Files.getOwner(directory));
    start();
  }

  /** Creates a self-signed certificate and its key in the data directory, and returns its path. */
  public Path createCertificate() throws IOException {
    String arguments =
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -keyout server.key -out server.crt";
    var command = new ArrayList<>(List.of(arguments.split(" ")));
    command.addFirst(TestResources.findExecutable("openssl"));
    ProcessResult.runCommand(directory.resolve("data"), Map.of(), command).assertExitCode(0);
    Files.setOwner(directory.resolve("data/server.key"), Files.getOwner(directory));
    return directory.resolve("data/server.crt");
  }

  /** Restarts the server with TLS, and returns the path of its certificate. */
  public Path enableTls() throws IOException {
    Path certificate = createCertificate();
    executeSql(getUrl("postgres"), "ALTER SYSTEM SET ssl = on");
    restart();
    return certificate;
  }

  public int getPort() {
    return port;
  }

  public Path getSocketDirectory() {
    return directory;
  }

  /** Creates an empty database, and returns its URL with the user and the password. */
  public String createDatabase() {
    String name = "db" + databaseCount.incrementAndGet();
    executeSql(getUrl("postgres"), "CREATE DATABASE " + name);
    return getUrl(name);
  }

  public String getUrl(String database) {
    return "postgres://" + USER + ":" + PASSWORD + "@127.0.0.1:" + port + "/" + database;
  }

  /** Runs statements that must succeed, and returns their rows as text. */
  public String executeSql(String url, String statements) {
    return runClient("psql", "-XAtq", "-d", url, "-c", statements)
        .assertExitCode(0)
        .stdout()
        .strip();
  }

  /** Runs one of the server's client programs, such as pg_dump. */
  public ProcessResult runClient(String program, String... arguments) {
    var command = new ArrayList<>(List.of(arguments));
    command.addFirst(binDirectory.resolve(program).toString());
    return ProcessResult.runCommand(directory, Map.of(), command);
  }

  private void stopAndDelete() {
    runAsOwner("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate");
    ProcessResult.runCommand(
            requireNonNull(directory.getParent()),
            Map.of(),
            List.of("rm", "-rf", directory.toString()))
        .assertExitCode(0);
  }

  @Override
  public void close() {
    if (Runtime.getRuntime().removeShutdownHook(shutdownHook)) {
      stopAndDelete();
    }
  }
}
