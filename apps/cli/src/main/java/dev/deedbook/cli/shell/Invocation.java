package dev.deedbook.cli.shell;

import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationResult;
import dev.deedbook.api.RequestDecoder;
import dev.deedbook.api.Settings;
import dev.deedbook.api.TextInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** One invocation of a command: its arguments, its console, and the context for its operation. */
public record Invocation(Arguments args, Console console, OperationContext context) {
  /** The options that set {@link Settings} or the output format, and are no part of a request. */
  private static final Set<String> GLOBAL_OPTIONS =
      Set.of("log", "rules", "redact", "allow-secret", "key-file", "json");

  public static Invocation parse(Command command, List<String> words, Console console) {
    var args = new Arguments(command.getSpec(), words);
    String rules = args.getValue("rules");
    var keyFiles = new ArrayList<TextInput>();
    for (String file : args.getValues("key-file")) {
      keyFiles.add(TextInput.fromFile(Path.of(file)));
    }
    var settings =
        new Settings(
            console.workingDirectory(),
            console.getEnvironment(),
            args.getValue("log"),
            rules == null ? null : TextInput.fromFile(Path.of(rules)),
            args.getValues("redact"),
            args.has("allow-secret"),
            keyFiles);
    return new Invocation(args, console, new OperationContext(settings, console, null));
  }

  /**
   * Builds a request from the options of the same names.
   *
   * @param operandMembers the members that take the operands, in order, unless an option sets them.
   *     "name?" is optional, and "name..." takes all that remain, if any.
   */
  public <T extends Record> T parseRequest(Class<T> type, String... operandMembers) {
    return RequestDecoder.decode(type, args.toJson(GLOBAL_OPTIONS, operandMembers));
  }

  public <R> R execute(Operation<R> operation) throws IOException {
    return operation.execute(context);
  }

  public boolean wantsJson() {
    return args.has("json");
  }

  /**
   * Prints the JSON of {@code result} under --json, and else {@code lines}. Returns its exit code.
   */
  public int printResult(OperationResult result, String... lines) {
    return printResult(result, () -> Arrays.stream(lines).forEach(console::printLine));
  }

  /** Prints the JSON of {@code result} under --json, and else runs {@code textPrinter}. */
  public int printResult(OperationResult result, Runnable textPrinter) {
    if (wantsJson()) {
      console.printJson(result.toJson());
    } else {
      textPrinter.run();
    }
    return result.getExitCode();
  }
}
