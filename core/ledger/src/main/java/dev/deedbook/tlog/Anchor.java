package dev.deedbook.tlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.MemberReader;
import dev.deedbook.stream.TextFiles;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A third party's attestation that a checkpoint existed. The verifier decides whether to trust it.
 *
 * @param checkpoint with any cosignatures of witnesses as further lines
 * @param timeStamp an RFC 3161 token over the checkpoint's text
 * @param issuerId identifies the timestamp authority or witness
 */
public record Anchor(Checkpoint checkpoint, @Nullable Bytes timeStamp, String issuerId) {
  public static final int BYTES_MAX = 256 << 10;
  public static final Pattern FILE_NAME = Pattern.compile("[0-9]{12}-[0-9a-f]{12}\\.json");

  /** Parses the bytes of an anchor file. */
  public static Anchor read(byte[] fileBytes) {
    return fromJson(
        new JsonReader(fileBytes, TextFiles.getBomLength(fileBytes), fileBytes.length)
            .readDocument());
  }

  /** Parses an anchor, and throws {@link JsonException} if {@code json} is invalid. */
  public static Anchor fromJson(Json json) {
    return MemberReader.read(
        json.asObject(),
        in -> {
          Checkpoint checkpoint = Checkpoint.parse(in.getText("checkpoint").getBytes(UTF_8));
          String token = in.getOptional("time_stamp", Json::asText);
          String issuerId = in.getText("party");
          if (checkpoint == null || !issuerId.matches("[0-9a-f]{12}")) {
            throw new JsonException("the anchor's `checkpoint` or `party` is malformed");
          }
          return new Anchor(
              checkpoint,
              token == null ? null : Bytes.copyOf(CanonicalBase64.decode(token)),
              issuerId);
        });
  }

  public JsonObject toJson() {
    return Json.newObject()
        .put("checkpoint", checkpoint.text())
        .put("party", issuerId)
        .putIfPresent(
            "time_stamp", timeStamp == null ? null : CanonicalBase64.encode(timeStamp.toArray()))
        .build();
  }

  public byte[] toBytes() {
    return (toJson().toIndentedString() + "\n").getBytes(UTF_8);
  }

  /** Returns the file name. Names sort by checkpoint size. */
  public String getFileName() {
    return String.format(Locale.ROOT, "%012d-%s.json", checkpoint.size(), issuerId);
  }
}
