package dev.deedbook.receipt;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.kernel.Rules;
import dev.deedbook.profile.ProfileDeclaration;
import dev.deedbook.record.SpecVersion;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The members of a receipt other than its records. */
public record ReceiptMetadata(SpecVersion spec, Rules rules, List<ProfileDeclaration> profiles) {
  public ReceiptMetadata {
    profiles = List.copyOf(profiles);
    String problem = findDeclarationProblem(spec, profiles);
    if (problem != null) {
      throw new JsonException(problem);
    }
  }

  /** Returns the reason why {@code profiles} is invalid for {@code spec}, or null. */
  public static @Nullable String findDeclarationProblem(
      SpecVersion spec, List<ProfileDeclaration> profiles) {
    if (spec == SpecVersion.V0_3 && !profiles.isEmpty()) {
      return "profile declarations require spec 0.4 or later";
    }
    var ids = new HashSet<String>();
    for (ProfileDeclaration profile : profiles) {
      if (profile.id().isEmpty()) {
        return "a profile declaration has an empty id";
      }
      if (!ids.add(profile.id())) {
        return "profile "
            + JsonException.quoteExcerpt(profile.id())
            + " is declared more than once";
      }
    }
    return null;
  }

  /** Writes the canonical receipt up to its first record. */
  public void writePrefix(JsonWriter out) {
    out.writeAscii('{');
    if (!profiles.isEmpty()) {
      out.writeAscii("\"profiles\":")
          .writeCanonical(Json.arrayOf(profiles, ProfileDeclaration::toJson))
          .writeAscii(',');
    }
    out.writeAscii("\"records\":[");
  }

  /** Writes the canonical receipt after its last record. */
  public void writeSuffix(JsonWriter out) {
    out.writeAscii("],\"rules\":")
        .writeCanonical(rules.toJson())
        .writeAscii(",\"spec_version\":")
        .writeString(spec.getJsonName())
        .writeAscii('}');
  }
}
