package dev.deedbook.api.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.Settings;
import dev.deedbook.api.ValueParsers;
import dev.deedbook.api.input.InputFormat;
import dev.deedbook.audit.VerifiedProof;
import dev.deedbook.policy.EnforcedProfile;
import dev.deedbook.profile.Profile;
import dev.deedbook.stream.TextFiles;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What evidence must satisfy besides being intact. Required rules are in {@link Settings#rules}.
 *
 * @param checkpoint checkpoints or proofs that the ledger must extend
 * @param delivery whether the newest delivery claim must hold
 * @param tree a directory that must equal the delivered source; implies {@code delivery}
 * @param requireProfile the ids of required profiles
 */
@GenerateBuilder
public record Requirements(
    List<Path> checkpoint, boolean delivery, @Nullable Path tree, List<String> requireProfile) {
  public static final Requirements NONE = new Requirements(List.of(), false, null, List.of());

  public Requirements {
    for (String id : requireProfile) {
      if (!id.equals(EnforcedProfile.ID)) {
        parseKernelProfile(id);
      }
    }
  }

  List<String> listKernelProfiles() {
    return requireProfile.stream()
        .filter(id -> !id.equals(EnforcedProfile.ID))
        .map(id -> parseKernelProfile(id).getJsonName())
        .toList();
  }

  private static Profile parseKernelProfile(String id) {
    return ValueParsers.parseChoice(
        "--require-profile, unless it is " + EnforcedProfile.ID + ",", id, Profile.values());
  }

  List<Checkpoint> readCheckpoints(OperationContext context) {
    return checkpoint.stream()
        .map(file -> context.readInput("the checkpoint", file, Requirements::readCheckpoint))
        .toList();
  }

  private static Checkpoint readCheckpoint(Path file) throws IOException {
    Checkpoint parsed =
        InputFormat.detect(file) == InputFormat.PROOF
            ? VerifiedProof.read(file).checkpoint()
            : Checkpoint.parse(Checkpoint.stripLinePadding(TextFiles.read(file)).getBytes(UTF_8));
    if (parsed == null) {
      throw new OperationFailedException(
          "cannot read the checkpoint " + file + ": the file is not a signed checkpoint");
    }
    return parsed;
  }
}
