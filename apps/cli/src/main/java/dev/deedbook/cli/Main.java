package dev.deedbook.cli;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.Version;
import dev.deedbook.api.capture.HeapTrimmer;
import dev.deedbook.api.evidence.NativeSignatureEngine;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.json.JsonException;
import dev.deedbook.store.WaitLimit;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Finds the command that was asked for, runs it, and turns any failure into a message. */
public final class Main {
  private static final int BROKEN_PIPE = 141;

  static {
    HeapTrimmer.enable();
    NativeSignatureEngine.install();
  }

  private Main() {}

  public static void main(String[] args) {
    var console =
        new Console(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Path.of("").toAbsolutePath(),
                System.getenv())
            .withStandardInput(new FileInputStream(FileDescriptor.in))

            // The JVM replaced the launcher, so the process's start includes that.
            .withStartTime(
                () -> ProcessHandle.current().info().startInstant().orElseGet(Instant::now));
    for (String arg : args) {
      // Java has put this character in the place of bytes that it could not decode.
      if (arg.indexOf('\ufffd') >= 0) {
        console.printErrorImmediately(
            "deedbook: the argument " + JsonException.quoteExcerpt(arg) + " is not valid UTF-8");
        Runtime.getRuntime().halt(ExitCodes.USAGE);
      }
    }
    Runtime.getRuntime().halt(run(List.of(args), console));
  }

  /** Runs one command line, and returns its exit code. */
  public static int run(List<String> args, Console console) {
    try {
      int exitCode = dispatch(args, console);
      console.flush();
      return exitCode;
    } catch (Console.OutputClosedException e) {
      if (String.valueOf(e.getMessage()).contains("Broken pipe")) {
        return BROKEN_PIPE;
      }
      console.printErrorImmediately("deedbook: cannot write the output: " + e.getMessage());
      return ExitCodes.FAILED;
    }
  }

  private static int dispatch(List<String> args, Console console) {
    if (args.equals(List.of("--version"))) {
      console.printLine("deedbook " + Version.NAME);
      return ExitCodes.OK;
    }
    // The command line of mcp-evidence-ledger names its file before the command.
    int commandIndex =
        args.isEmpty()
            ? 0
            : args.getFirst().equals("--path") ? 2 : args.getFirst().startsWith("--path=") ? 1 : 0;
    if (commandIndex > 0 && args.size() > commandIndex && !args.get(commandIndex).startsWith("-")) {
      var reordered = new ArrayList<>(args);
      reordered.addFirst(reordered.remove(commandIndex));
      return dispatch(reordered, console);
    }
    int separatorIndex = args.indexOf("--");
    List<String> ownArgs = separatorIndex < 0 ? args : args.subList(0, separatorIndex);
    boolean isHelpCommand = !args.isEmpty() && args.getFirst().equals("help");
    List<String> commandArgs = isHelpCommand ? args.subList(1, args.size()) : args;
    Command command = CommandRegistry.findCommand(commandArgs);
    if (isHelpCommand
        || ownArgs.contains("--help")
        || (!ownArgs.isEmpty() && ownArgs.getLast().equals("-h") && ownArgs.size() <= 3)) {
      console.printText(
          command != null ? command.getSpec().formatHelp() : CommandRegistry.formatOverview());
      return ExitCodes.OK;
    }
    if (command == null
        && !args.isEmpty()
        && args.contains("--rules")
        && CommandRegistry.isBellbookGroup(args.getFirst())) {
      console.printError("deedbook: " + CommandRegistry.describeUnknownCommand(args));
      return ExitCodes.FAILED;
    }
    if (command == null) {
      (args.isEmpty()
              ? CommandRegistry.formatOverview()
              : "deedbook: " + CommandRegistry.describeUnknownCommand(args))
          .lines()
          .forEach(console::printError);
      return ExitCodes.USAGE;
    }
    return run(
        command, args.subList(command.getName().split(" ", -1).length, args.size()), console);
  }

  static int run(Command command, List<String> args, Console console) {
    try {
      var invocation = Invocation.parse(command, args, console);
      return WaitLimit.callWithListener(
          lock ->
              console.printErrorImmediately(
                  "deedbook: waiting for another process that holds " + lock),
          () -> command.run(invocation));
    } catch (Console.OutputClosedException e) {
      throw e;
    } catch (IOException | RuntimeException | Error e) {
      OperationException failure = OperationException.translateException(e);
      console.printError(
          "deedbook "
              + command.getName()
              + ": "
              + failure.getMessage()
              + (failure.getExitCode() == ExitCodes.USAGE
                  ? ". See `deedbook " + command.getName() + " --help`"
                  : ""));
      if (console.getVariable("DEEDBOOK_DEBUG") != null) {
        Arrays.stream(e.getStackTrace()).forEach(frame -> console.printError("  at " + frame));
      }
      return command.getExitCode(failure, args);
    }
  }
}
