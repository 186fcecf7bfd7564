package dev.deedbook.record;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.MemberReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The payload of a verdict record. Only {@link #ACCEPT} and {@link #reject} are valid. */
public record Verdict(Outcome result, @Nullable ReasonCode reason) {
  /** The author id that writers put in verdicts. Replay accepts any id. */
  public static final String AUTHOR = "verifier";

  public static final Verdict ACCEPT = new Verdict(Outcome.ACCEPT, null);

  private static final Bytes ACCEPT_DATA = ACCEPT.encode();

  /** Whether the record is accepted. A rejected record stays in the history, with no effect. */
  public enum Outcome implements JsonEnum {
    ACCEPT,
    REJECT
  }

  public static Verdict reject(ReasonCode reason) {
    return new Verdict(Outcome.REJECT, reason);
  }

  /** The verdict that a payload states in canonical form, or null. */
  public static @Nullable Verdict decode(Bytes data) {
    if (data.equals(ACCEPT_DATA)) {
      return ACCEPT;
    }
    try {
      Verdict verdict =
          MemberReader.read(
              data.createReader().readDocument(),
              in ->
                  new Verdict(
                      in.getEnum("result", Outcome.values()),
                      in.getNullable("reason", in.createEnumReader(ReasonCode.values()))));
      return verdict.encode().equals(data) ? verdict : null;
    } catch (JsonException e) {
      return null;
    }
  }

  public boolean isAccepted() {
    return result == Outcome.ACCEPT;
  }

  public boolean isSameAs(Verdict other) {
    return result == other.result && reason == other.reason;
  }

  /** The verdict record that follows a subject. */
  public KernelRecord createRecord(KernelRecord subject, String authorId) {
    return new KernelRecord(
            Digest.ZERO,
            subject.space(),
            subject.thread(),
            subject.time() + 1,
            new Author(authorId, Role.VERIFIER),
            Kind.VERDICT,
            Schema.VERDICT.getId(),
            isSameAs(ACCEPT) ? ACCEPT_DATA : encode(),
            List.of(Ref.cause(subject.id())),
            Evidence.DETERMINISTIC)
        .withComputedId();
  }

  private Bytes encode() {
    return Bytes.copyOf(
        Json.newObject().put("reason", reason).put("result", result).build().toCanonicalBytes());
  }

  @Override
  public String toString() {
    return reason == null
        ? result.getJsonName()
        : result.getJsonName() + " (" + reason.getJsonName() + ")";
  }
}
