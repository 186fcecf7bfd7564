// A session's claims and risky actions, as `deedbook review` gives them.

const REVIEW_ROWS_PER_PAGE = 25;

const reviewsBySession = new Map(data.reviews?.map((review) => [review.session, review]));
const unsupportedClaims = (data.reviews ?? []).flatMap(listUnsupportedClaims);
const riskyActions = (data.reviews ?? []).flatMap((review) => review.risks);

function listUnsupportedClaims(review) {
  return review.claims.filter((claim) => claim.isAlarm);
}

function createEntryLink(entry) {
  return createLink("a", `entries?n=${entry}`, `@${entry}`);
}

function renderReviewBadges(review) {
  if (!review) return null;
  const claimCount = listUnsupportedClaims(review).length;
  return [
    claimCount && createBadge("unsupported", formatCount(claimCount, "unsupported claim")),
    review.risks.length && createBadge("risky", formatCount(review.risks.length, "risky action")),
  ];
}

function renderClaimRow(claim) {
  const status = claim.status.replaceAll("_", " ");
  const evidenceLinks = claim.evidence.map((entry) => [" ", createEntryLink(entry)]);
  return createElement(
    "li",
    createElement(
      "div",
      createEntryLink(claim.entry),
      ` ${capitalize(claim.type)}`,
      claim.quote && [": ", createElement("q", truncateText(claim.quote))],
      createElement(
        "p.note",
        truncateText(claim.reason),
        evidenceLinks.length && [" Evidence:", evidenceLinks],
      ),
    ),
    createElement("span.states", createBadge(claim.isAlarm ? "unsupported" : status, status)),
  );
}

function renderRiskRow(risk) {
  return createElement(
    "li",
    createElement(
      "div",
      createEntryLink(risk.entry),
      ` ${capitalize(risk.rule.replaceAll("_", " "))}`,
      risk.excerpt && [": ", createElement("code", risk.excerpt)],
    ),
    createElement("span.states", createBadge("risky", risk.outcome)),
  );
}

function renderReviewCards(review) {
  const renderCard = (title, list, renderRow) =>
    list.length &&
    createElement(
      "section.card",
      createElement("h2", title),
      createPaginatedList(list, REVIEW_ROWS_PER_PAGE, (page) =>
        createElement("ul.findings", page.map(renderRow)),
      ),
    );
  return (
    review && [
      renderCard(
        "Claims",
        review.claims.toSorted((a, b) => b.isAlarm - a.isAlarm),
        renderClaimRow,
      ),
      renderCard("Risky actions", review.risks, renderRiskRow),
    ]
  );
}
