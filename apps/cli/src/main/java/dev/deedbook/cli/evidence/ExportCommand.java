package dev.deedbook.cli.evidence;

import dev.deedbook.activity.DataClass;
import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.ExportRequestBuilder;
import dev.deedbook.api.export.ExporterRegistry;
import dev.deedbook.api.export.spi.ExportOptions;
import dev.deedbook.api.export.spi.ExportOptionsBuilder;
import dev.deedbook.api.export.spi.ExportResult;
import dev.deedbook.api.export.spi.Exporter;
import dev.deedbook.cli.shell.Command;
import dev.deedbook.cli.shell.CommandSpec;
import dev.deedbook.cli.shell.Console;
import dev.deedbook.cli.shell.Invocation;
import dev.deedbook.cli.shell.Option;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Optional;

final class ExportCommand implements Command {
  @Override
  public String getName() {
    return "export";
  }

  @Override
  public CommandSpec getSpec() {
    var formatTable = new StringBuilder();
    var formatNames = new ArrayList<String>();
    for (Exporter exporter : ExporterRegistry.ALL) {
      formatNames.add(exporter.getName());
      formatTable
          .append("  ")
          .append(TextFormatter.padRight(exporter.getName(), 14))
          .append(exporter.getDescription())
          .append('\n');
    }
    return new CommandSpec(
        """
        Export the ledger, a run or a session for someone else to verify

        Usage: deedbook export [RUN] [--format FORMAT] [--out PATH] [options]

        The ledger is verified first. trace and bundle cover one RUN or captured session, by default the
        newest. Without --format, a name that ends in .json, or no --out, gives a receipt, and any other
        name a .deed file. The formats are:
        """
            + formatTable,
        "deedbook export --out evidence.deed",
        new Option(
            "format",
            Option.Type.CHOICE,
            Option.Arity.ONE,
            "FORMAT",
            formatNames,
            "One of the formats above"),
        Option.path("out", "PATH", "The output file or directory (default: standard output)"),
        Option.flag("with-content", "Include prompts, arguments and outputs in the .deed file"),
        Option.text("profile", "ID", "Declare in the receipt that it meets these profiles")
            .variadic(),
        Option.path(
            "rules", "FILE", "Export under these rules; then only a .deed name gives a .deed file"),
        Option.path("sign-key", "FILE", "Sign with this key (default: the ledger's)"),
        Option.choice(
            "data-class",
            "CLASS",
            DataClass.values(),
            "A session's class: public, internal, confidential (default) or restricted"),
        Option.flag("public", "Keep only allowlisted fields in the bundle"),
        Option.FORCE,
        Option.LOG);
  }

  @Override
  public boolean usesBellbookExitCodes() {
    return true;
  }

  @Override
  public int run(Invocation invocation) throws IOException {
    // "public" is a Java keyword, so its component has another name.
    boolean publicOnly = invocation.args().removeOption("public");
    ExportRequest parsed = invocation.parseRequest(ExportRequest.class, "run?");
    ExportOptions options =
        ExportOptionsBuilder.builder(parsed.options()).publicOnly(publicOnly).build();
    Console console = invocation.console();
    ExportResult result =
        invocation.execute(
            ExportRequestBuilder.builder(parsed)
                .options(options)
                .build()
                .writeTo(console::getStandardOutput));
    if (result.out() != null && invocation.wantsJson()) {
      console.printJson(result.toJson());
    } else {
      result.summary().forEach(console::printLine);
      Optional.ofNullable(result.caveat()).ifPresent(console::printError);
    }
    return result.getExitCode();
  }
}
