package dev.deedbook.mcp;

import dev.deedbook.api.OperationContext;
import dev.deedbook.api.Version;
import dev.deedbook.api.input.ConcernMappingLoader;
import dev.deedbook.api.input.EvidenceLedgerFiles;
import dev.deedbook.evidence.ConcernMapping;
import dev.deedbook.evidence.EvidenceFile;
import dev.deedbook.evidence.LedgerTrail;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.remote.ServiceClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The options of an MCP server on standard input and output.
 *
 * @param path a file of mcp-evidence-ledger to serve instead of the ledger
 * @param concerns a file that maps further actions to governance concerns
 */
public record McpOptions(@Nullable Path path, @Nullable Path concerns) {
  /** Answers messages until {@code in} ends. For a remote ledger, its service answers them. */
  public void serveMessages(OperationContext context, InputStream in, OutputStream out)
      throws IOException {
    ConcernMapping concernMap = ConcernMappingLoader.read(context, concerns);
    EvidenceFile file = EvidenceLedgerFiles.find(context, path);
    if (file != null) {
      new McpServer(new McpTools(context, path, file, concernMap), Version.NAME).serve(in, out);
      return;
    }
    String address = context.getLedger().getServiceAddress();
    if (address != null) {
      McpServer.relay(
          in, out, new ServiceClient(address, context.settings().environment(), context.getHome()));
      return;
    }
    try (Ledger ledger = context.getLedger().open()) {
      new McpServer(new LedgerTrail(ledger), concernMap, Version.NAME).serve(in, out);
    }
  }
}
