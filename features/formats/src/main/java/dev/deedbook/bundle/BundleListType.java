package dev.deedbook.bundle;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The lists of a bundle, which grow with the run. The remaining members form the small outline. */
enum BundleListType {
  EVENTS("events", "event"),
  OBSERVATIONS("observations", "observation"),
  ACTIONS("actions", "action"),
  EFFECTS("effects", "effect");

  final String member;
  private final String idPrefix;

  BundleListType(String member, String idPrefix) {
    this.member = member;
    this.idPrefix = idPrefix;
  }

  static @Nullable BundleListType findByMemberName(String member) {
    return Arrays.stream(values())
        .filter(listing -> listing.member.equals(member))
        .findFirst()
        .orElse(null);
  }

  /** Returns the id of the item with the given one-based number. */
  String formatItemId(int itemNumber) {
    return idPrefix + ":" + itemNumber;
  }
}
