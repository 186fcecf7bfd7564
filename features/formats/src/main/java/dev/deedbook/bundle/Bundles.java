package dev.deedbook.bundle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.Verification;
import dev.deedbook.ledger.error.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Detects and verifies evidence bundles. */
public final class Bundles {

  private static final Pattern DISTINCTIVE_MEMBER =
      Pattern.compile(
          "\"version\"\\s*:\\s*\"(deedbook|velvt-local)-evidence/|\"(publicProjection|previousHash)\"\\s*:|\"actions\"\\s*:\\s*\\[");

  private Bundles() {}

  /** Whether {@code start}, the first bytes of a file, looks like a bundle. */
  public static boolean looksLikeBundle(byte[] start) {
    return DISTINCTIVE_MEMBER.matcher(new String(start, ISO_8859_1)).find();
  }

  public static Verification verify(Path file) throws IOException {
    BundleFormat.requireSize(Files.size(file));
    try {
      return new BundleVerifier(new BundleParser(Files.readAllBytes(file))).verify();
    } catch (JsonException | InvalidBundleException e) {
      return Verification.createInvalid(
          "evidence bundle", Fault.of(String.valueOf(e.getMessage())));
    }
  }
}
