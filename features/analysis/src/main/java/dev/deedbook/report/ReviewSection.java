package dev.deedbook.report;

import dev.deedbook.analysis.review.JudgedClaim;
import dev.deedbook.analysis.review.SessionReview;
import dev.deedbook.json.Json;
import java.util.Collection;

/** Encodes a session's claims and risky calls. Quotes, reasons and commands are content. */
final class ReviewSection {
  private final ContentExcerpter excerpter;

  ReviewSection(ContentExcerpter excerpter) {
    this.excerpter = excerpter;
  }

  Json encodeReviews(Collection<SessionReview> reviews) {
    return Json.arrayOf(
        reviews.stream()
            .filter(review -> !review.listClaims().isEmpty() || !review.risks().isEmpty())
            .toList(),
        review ->
            Json.newObject()
                .put("session", review.session())
                .put("claims", Json.arrayOf(review.listClaims(), this::encodeClaim))
                .put("risks", Json.arrayOf(review.risks(), this::encodeRisk))
                .build());
  }

  private Json encodeClaim(JudgedClaim claim) {
    return Json.newObject()
        .put("entry", claim.entry())
        .put("type", claim.type())
        .put("status", claim.status())
        .put("isAlarm", claim.status().isAlarm())
        .put("evidence", Json.arrayOf(claim.evidence(), n -> Json.of(n)))
        .put("quote", excerpter.createExcerpt(claim.quote()))
        .put("reason", excerpter.createExcerpt(claim.reason()))
        .build();
  }

  private Json encodeRisk(SessionReview.RiskyCall risk) {
    return Json.newObject()
        .put("entry", risk.entry())
        .put("rule", risk.rule())
        .put("outcome", risk.outcome())
        .put("excerpt", excerpter.createExcerpt(risk.excerpt()))
        .build();
  }
}
