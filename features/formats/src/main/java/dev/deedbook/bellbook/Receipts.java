package dev.deedbook.bellbook;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.json.MemberReader;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.VerifiedEvidence;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.receipt.ReceiptMetadata;
import dev.deedbook.record.KernelRecord;
import dev.deedbook.record.SpecVersion;
import dev.deedbook.record.WireFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Validates and writes Bellbook receipts, of any size, as streams. */
public final class Receipts {
  private static final String SUBJECT = "Bellbook receipt";
  private static final int FLUSH_BYTES = 1 << 20;

  private Receipts() {}

  /** Replays a receipt, which must be a regular file. One that cannot be parsed is invalid. */
  public static BellbookHistory open(Path receipt, ReceiptLimits limits, LongConsumer progress)
      throws IOException {
    var file = new ReceiptFile(receipt);
    if (Files.size(receipt) > limits.fileBytesMax()) {
      return BellbookHistory.createUnreadable(
          SUBJECT, file, "the receipt is larger than " + limits.fileBytesMax() + " bytes", "");
    }
    var speculativeReplay = new SpeculativeReplay(file, limits, progress);
    try {
      ReceiptFile.PassResult pass = file.read(speculativeReplay);
      String version =
          MemberReader.read(selectMember(pass, "spec_version"), in -> in.getText("spec_version"));
      if (Arrays.stream(SpecVersion.values())
          .noneMatch(spec -> spec.getJsonName().equals(version))) {
        return BellbookHistory.createUnreadable(
            SUBJECT,
            file,
            "unsupported spec version "
                + JsonException.quoteExcerpt(version)
                + "; 0.3 and 0.4 can be validated",
            version.length() > 100 ? "" : version);
      }
      SpecVersion spec = JsonEnum.parse(SpecVersion.values(), version);
      Rules rules = parseRules(pass);
      List<ProfileDeclaration> declared =
          pass.members()
              .getOrDefault("profiles", Json.arrayOf())
              .asList(ProfileDeclaration::fromJson);

      RecordReplayer replayer = speculativeReplay.ensureReplayedWith(rules, spec);
      String problem =
          replayer.limitViolation != null
              ? replayer.limitViolation
              : ReceiptMetadata.findDeclarationProblem(spec, declared);
      return problem != null
          ? BellbookHistory.createUnreadable(SUBJECT, file, problem, version)
          : BellbookHistory.of(SUBJECT, file, replayer.finish(declared, null));
    } catch (JsonException e) {
      return BellbookHistory.createUnreadable(
          SUBJECT, file, "unparseable receipt: " + e.getMessage(), "");
    }
  }

  private static Json selectMember(ReceiptFile.PassResult pass, String name) {
    return Json.newObject().putIfPresent(name, pass.members().get(name)).build();
  }

  /**
   * Replays during the first pass if the rules are known or guessed correctly, otherwise in a
   * second pass.
   */
  private static final class SpeculativeReplay implements ReceiptFile.SinkSelector {
    private final ReceiptFile file;
    private final ReceiptLimits limits;
    private final LongConsumer progress;
    private @Nullable Rules rules;
    private SpecVersion spec = SpecVersion.CURRENT;
    private @Nullable RecordReplayer replayer;

    SpeculativeReplay(ReceiptFile file, ReceiptLimits limits, LongConsumer progress) {
      this.file = file;
      this.limits = limits;
      this.progress = progress;
    }

    @Override
    public RecordFile.@Nullable Sink selectSink(Map<String, Json> members) throws IOException {
      Json rulesJson =
          members.containsKey("rules") ? members.get("rules") : file.guessMemberFromTail("rules");
      Json version =
          members.containsKey("spec_version")
              ? members.get("spec_version")
              : file.guessMemberFromTail("spec_version");
      try {
        spec = version == null ? spec : JsonEnum.parse(SpecVersion.values(), version.asText());
        rules = rulesJson == null ? null : Rules.fromJson(rulesJson);
        replayer = rules == null ? null : new RecordReplayer(rules, spec, limits, progress);
        return replayer;
      } catch (JsonException e) {
        return null;
      }
    }

    RecordReplayer ensureReplayedWith(Rules actualRules, SpecVersion actualSpec)
        throws IOException {
      if (replayer == null || spec != actualSpec || !actualRules.equals(rules)) {
        replayer = new RecordReplayer(actualRules, actualSpec, limits, progress);
        file.forEach(replayer);
      }
      return replayer;
    }
  }

  /**
   * Passes each record to {@code sink} without validating it, and returns the receipt's spec
   * version.
   *
   * @throws JsonException if the receipt cannot be parsed
   */
  public static String forEachRecord(Path receipt, Consumer<KernelRecord> sink) throws IOException {
    ReceiptFile.PassResult pass =
        new ReceiptFile(receipt)
            .read(members -> located -> sink.accept(located.prevalidated().getRecord()));
    String version =
        MemberReader.read(selectMember(pass, "spec_version"), in -> in.getText("spec_version"));
    parseRules(pass);
    return version;
  }

  /** Returns the rules. Throws if the records are missing or malformed. */
  private static Rules parseRules(ReceiptFile.PassResult pass) {
    if (pass.badRecord() != null || !pass.members().containsKey("records")) {
      throw new JsonException(
          requireNonNullElse(pass.badRecord(), "member \"records\" is missing"));
    }
    return MemberReader.read(selectMember(pass, "rules"), in -> in.get("rules", Rules::fromJson));
  }

  /** Writes intact evidence as a canonical receipt, which has no seal, time, source or content. */
  public static void write(VerifiedEvidence evidence, ReceiptMetadata head, OutputStream out)
      throws IOException {
    evidence.requireIntact();
    var text = new JsonWriter();
    head.writePrefix(text);
    evidence.forEachRecordWithVerdict((record, verdict) -> {
      WireFormat.write(
          record.getRecord(), record.getRecord().time() == 1 ? text : text.writeAscii(','));
      WireFormat.write(verdict, text.writeAscii(','));
      if (text.length() > FLUSH_BYTES) {
        out.write(text.getBuffer(), 0, text.length());
        text.truncate(0);
      }
    });
    head.writeSuffix(text);
    out.write(text.getBuffer(), 0, text.length());
    out.flush();
  }
}
