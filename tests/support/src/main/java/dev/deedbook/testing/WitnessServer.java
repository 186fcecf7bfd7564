package dev.deedbook.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * litewitness on loopback, which cosigns with two keys. It writes witness.db and its verifier keys,
 * witness.key (ML-DSA-44) and witness-ed25519.key, to the given directory.
 */
public final class WitnessServer implements AutoCloseable {
  private final List<Process> processes = new ArrayList<>();
  private final Path directory;
  private final int port;

  public WitnessServer(Path directory) throws IOException {
    this.directory = directory;
    TestResources.findExecutable("liteagent");
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    runCommand("witnessctl", "gen-witness-key", "-name", "witness.test", "-key-file", "ml-dsa.pem");
    runCommand("openssl", "genpkey", "-algorithm", "ed25519", "-out", "ed25519.pem");
    String agentLog =
        startProcess("liteagent -listen agent.sock -key-file ml-dsa.pem -key-file ed25519.pem");
    String witnessLog =
        startProcess(
            "litewitness -name witness.test -ssh-agent agent.sock -db witness.db -listen 127.0.0.1:"
                + port
                + " -key "
                + String.join(" -key ", findMatches("SHA256:[\\w+/]+", agentLog)));
    List<String> verifierKeys = findMatches("witness\\.test\\+[\\w+/=]+", witnessLog);
    Files.writeString(directory.resolve("witness.key"), verifierKeys.get(0));
    Files.writeString(directory.resolve("witness-ed25519.key"), verifierKeys.get(1));
  }

  private static List<String> findMatches(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(MatchResult::group).toList();
  }

  private void runCommand(String... command) {
    TestResources.findExecutable(command[0]);
    ProcessResult.runCommand(directory, Map.of(), List.of(command)).assertExitCode(0);
  }

  /** Returns what the program logged until it was listening. */
  private String startProcess(String commandLine) throws IOException {
    Process process =
        new ProcessBuilder(commandLine.split(" "))
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    processes.add(process);
    var log = new StringBuilder();
    while (log.indexOf("listening") < 0) {
      log.append(requireNonNull(process.inputReader(UTF_8).readLine(), log::toString)).append('\n');
    }
    return log.toString();
  }

  public void registerLog(String verifierKey) {
    String origin = verifierKey.split("\\+", 2)[0];
    runCommand("witnessctl", "add-log", "-db", "witness.db", "-origin", origin);
    runCommand(
        "witnessctl", "add-key", "-db", "witness.db", "-origin", origin, "-key", verifierKey);
  }

  public String getUrl() {
    return "http://127.0.0.1:" + port;
  }

  @Override
  public void close() {
    processes.forEach(Process::destroy);
  }
}
