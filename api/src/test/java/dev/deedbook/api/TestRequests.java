package dev.deedbook.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.capture.AppendRequest;
import dev.deedbook.api.capture.PolicyOptions;
import dev.deedbook.api.evidence.VerifyRequest;
import dev.deedbook.api.evidence.VerifyRequestBuilder;
import dev.deedbook.api.export.ExportRequest;
import dev.deedbook.api.export.spi.ExportOptions;
import dev.deedbook.api.format.FormatOptions;
import dev.deedbook.api.hooks.HookRequest;
import dev.deedbook.api.imports.ImportRequest;
import dev.deedbook.api.input.TrustOptions;
import dev.deedbook.api.query.EntryFilterBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Creates the requests that many tests use. A path is a {@link Path} or a string. */
public final class TestRequests {
  public static final TrustOptions ANY_SIGNER = new TrustOptions(List.of(), true);

  /** The policy in the directory "policy". */
  public static final PolicyOptions POLICY = new PolicyOptions(Path.of("policy"), null);

  private TestRequests() {}

  public static Path toPath(Object path) {
    return Path.of(path.toString());
  }

  public static ImportRequest createImportRequest(Object... paths) {
    return new ImportRequest(Stream.of(paths).map(TestRequests::toPath).toList(), null, false);
  }

  public static AppendRequest createAppendRequest(String actor, String action, String target) {
    return new AppendRequest(actor, action, target, null, false, null, null);
  }

  public static HookRequest createHookRequest(String agent, String event, PolicyOptions policy) {
    return new HookRequest(
        agent, new ByteArrayInputStream(event.getBytes(UTF_8)), null, policy, false, null);
  }

  public static VerifyRequest createVerifyRequest(Object path) {
    return VerifyRequest.of(toPath(path), TrustOptions.DEFAULT);
  }

  public static ExportRequest createExportRequest(String format, Object out) {
    return new ExportRequest(format, toPath(out), false, ExportOptions.NONE);
  }

  public static VerifyRequestBuilder newVerifyRequest(Object path) {
    return VerifyRequestBuilder.builder().input(toPath(path));
  }

  public static EntryFilterBuilder newFilter() {
    return EntryFilterBuilder.builder();
  }

  public static FormatOptions compareAgainst(Object path) {
    return new FormatOptions(toPath(path), null, null);
  }

  public static FormatOptions useAuditKey(Object path) {
    return new FormatOptions(null, null, toPath(path));
  }

  /** Returns an operation that exports the ledger to a string. */
  public static Operation<String> exportToString(String format) {
    return context -> {
      var output = new ByteArrayOutputStream();
      new ExportRequest(format, null, false, ExportOptions.NONE)
          .writeTo(() -> output)
          .execute(context);
      return output.toString(UTF_8);
    };
  }
}
