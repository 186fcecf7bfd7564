// The overview: the verdict, the signer, and the alerts.

const VERDICT_STYLES = {
  Clean: ["good", "Clean", "is intact, and nothing in it is retracted."],
  Tainted: ["warn", "Tainted", "is intact, but some of its claims were retracted."],
  Incomplete: ["warn", "Incomplete", "records that some evidence was lost."],
  Unvouched: ["warn", "Not vouched for", "shows no fault, but something in it is not vouched for."],
  Unmet: ["bad", "Not met", "does not meet a required condition."],
  Invalid: [
    "bad",
    "Invalid",
    "failed verification. Nothing in it counts as evidence, so none of it is shown.",
  ],
};
const CLEAN_WITH_FAILURES = ["bad", "Failures recorded", "is intact, but it records failed work."];
const failures = data.items ? listFailures() : [];
const [verdictSeverity, verdictLabel, verdictDescription] =
  data.verdict.answer === "Clean" && failures.length
    ? CLEAN_WITH_FAILURES
    : VERDICT_STYLES[data.verdict.answer];

/** Event types that occur in normal operation. Any other type gets an alert. */
const ROUTINE_EVENTS = ["header", "rules", "name", "policy", "refused"];

const EVENT_TYPES_MAX = 20;

function renderAlert(severity, text, route) {
  const parts = [createIcon(severity), createElement("span", text)];
  return createElement(
    "li",
    route ? createLink("a.concern", route, parts) : createElement("div.concern", parts),
  );
}

function renderFindingAlerts() {
  return data.verdict.findings.map(({ answer, text }) =>
    renderAlert(answer === "Clean" ? "info" : VERDICT_STYLES[answer][0], capitalize(text)),
  );
}

/** Whether candidates were evaluated for a request, and none meets all required requirements. */
function isUnmet({ requirements }) {
  const required = requirements.filter((requirement) => requirement.required);
  const assessments = required.flatMap((requirement) => requirement.judged);
  const metByCandidate = groupBy(
    assessments.filter(({ met }) => met),
    ({ candidate }) => candidate,
  );
  return (
    assessments.length &&
    ![...metByCandidate.values()].some((met) => met.length === required.length)
  );
}

/** Lists recorded failures as arguments of `renderCountAlert`. Any failure makes the banner red. */
function listFailures() {
  const compromised = items.filter(isCompromised);
  return [
    [
      data.requests.filter(({ delivery }) => delivery?.problems.length),
      "delivery does not hold",
      "deliveries do not hold",
      "requirements",
    ],
    [
      data.requests.filter(({ delivery }) => delivery?.restsOnChangedTests),
      "delivery passes only with tests that its candidate changed",
      "deliveries pass only with tests that their candidates changed",
      "requirements",
    ],
    [
      data.requests.filter((request) => !request.delivery && isUnmet(request)),
      "request is met by no candidate",
      "requests are met by no candidate",
      "requirements",
    ],
    [
      compromised,
      "candidate is compromised",
      "candidates are compromised",
      `lineage?candidate=${compromised[0]?.n}`,
    ],
    [
      unsupportedClaims,
      "claim by an agent is unsupported",
      "claims by agents are unsupported",
      "sessions",
    ],
    [
      data.tests.filter(({ outcome }) => outcome === "failed"),
      "session ended with failing tests",
      "sessions ended with failing tests",
      "sessions",
    ],
    [
      data.runs.filter((run) => !run.succeeded),
      "run did not succeed",
      "runs did not succeed",
      "runs",
    ],
  ].filter(([list]) => list.length);
}

function renderRecordAlerts() {
  const renderCountAlert = (list, severity, singular, plural, route) =>
    list.length && renderAlert(severity, formatCount(list.length, singular, plural), route);
  const filterCalls = (outcome) => calls.filter((call) => call.outcome === outcome);
  const events = items.filter(
    ({ kind, title }) => kind === "event" && !ROUTINE_EVENTS.includes(title),
  );
  return [
    failures.map(([list, ...labelsAndRoute]) => renderCountAlert(list, "bad", ...labelsAndRoute)),
    renderCountAlert(riskyActions, "warn", "risky action", "risky actions", "sessions"),
    renderCountAlert(
      sessions.filter(({ testState }) => testState === "unknown"),
      "warn",
      "session has no known test result",
      "sessions have no known test result",
      "sessions",
    ),
    renderCountAlert(
      data.candidates.filter((candidate) => candidate.hasTestChanges),
      "warn",
      "candidate changed the tests that judge it",
      "candidates changed the tests that judge them",
      "lineage",
    ),
    renderCountAlert(
      data.candidates.filter((candidate) => candidate.hasFailure),
      "warn",
      "candidate did not pass an evaluation",
      "candidates did not pass an evaluation",
      "lineage",
    ),
    renderCountAlert(
      items.filter((item) => item.outcome === "rejected"),
      "bad",
      "record was rejected",
      "records were rejected",
      "entries?state=rejected",
    ),
    renderCountAlert(
      filterCalls("failed"),
      "bad",
      "tool call failed",
      "tool calls failed",
      "entries?kind=call&state=failed",
    ),
    renderCountAlert(
      filterCalls("denied"),
      "warn",
      "tool call was denied",
      "tool calls were denied",
      "entries?kind=call&state=denied",
    ),
    renderCountAlert(
      items.filter((item) => item.kind === "retraction" && !item.outcome),
      "warn",
      "retraction was recorded",
      "retractions were recorded",
      "entries?kind=retraction",
    ),
    renderCountAlert(
      filterCalls("open"),
      "info",
      "tool call has no outcome",
      "tool calls have no outcome",
      "entries?kind=call&state=no+outcome",
    ),
    [...groupBy(events, (event) => event.title)]
      .slice(0, EVENT_TYPES_MAX)
      .map(([type, list]) =>
        renderCountAlert(
          list,
          "info",
          `${type} event`,
          `${type} events`,
          `entries?${new URLSearchParams({ kind: "event", q: type })}`,
        ),
      ),
  ]
    .flat()
    .filter(Boolean);
}

function renderSealCard() {
  const { seal, rules } = data.verdict;
  const trustNote = !seal
    ? "Nobody. This evidence has no seal, so anyone could have written it."
    : seal.trusted
      ? "The report’s author trusts this key. Compare it with a copy obtained through another channel."
      : "Anyone can generate a key, and the report’s author does not know the owner of this one.";
  return createElement(
    "section.card",
    createElement(
      "h2",
      "Sealed by ",
      seal &&
        (seal.trusted
          ? createBadge("trusted", "trusted key")
          : createBadge("not trusted", "unknown key")),
    ),
    seal &&
      createElement(
        "p.key",
        seal.signer.match(/.{8}/g).map((group) => createElement("span", group)),
      ),
    createElement("p.note", trustNote),
    createDefinitionList([
      ["Ledger", seal && createElement("code", seal.origin)],
      ["Root", seal && createElement("code", seal.root)],
      ["Rules", rules && createElement("code", rules)],
    ]),
  );
}

function renderStatistics() {
  const statistics = [
    [items.length, ITEM_NOUN, ITEM_NOUN_PLURAL, "entries"],
    [sessions.length, "session", "sessions", "sessions"],
    [calls.length, "tool call", "tool calls", "entries?kind=call"],
    [items.filter(isApproval).length, "approval", "approvals", "entries?kind=approval"],
    [data.candidates.length, "candidate", "candidates", "lineage"],
    [data.runs.length, "run", "runs", "runs"],
  ];
  return createElement(
    "div.statistics",
    statistics
      .filter(([value]) => value)
      .map(([value, singular, plural, route]) =>
        createLink(
          "a",
          route,
          createElement("strong", formatNumber(value)),
          " ",
          value === 1 ? singular : plural,
        ),
      ),
  );
}

function renderCheckList(title, list) {
  return (
    list.length &&
    createElement(
      "section.card",
      createElement("h2", title),
      createElement(
        "ul.plain",
        list.map((text) => createElement("li", capitalize(text))),
      ),
    )
  );
}

function renderOverview() {
  const span = getTimeSpan(items);
  const reviewCounts = [
    unsupportedClaims.length && formatCount(unsupportedClaims.length, "unsupported claim"),
    riskyActions.length && formatCount(riskyActions.length, "risky action"),
  ].filter(Boolean);
  const verdict = createElement(
    `header.verdict.${verdictSeverity}`,
    createIcon(verdictSeverity),
    createElement(
      "div",
      createElement("h1", verdictLabel),
      createElement("p", `The ${data.verdict.subject} ${verdictDescription}`),
      reviewCounts.length && createElement("p", `Its sessions have ${reviewCounts.join(" and ")}.`),
      span &&
        createElement(
          "p.note",
          `${formatDateTime(span[0])} to ${formatDateTime(span[1])} UTC, by the writers’ own clocks`,
        ),
    ),
  );
  if (!data.items) {
    return [
      verdict,
      createElement(
        "section.card",
        createElement("h2", "The first fault"),
        createElement("ul.concerns", renderFindingAlerts()),
      ),
    ];
  }
  const concerns = [...renderFindingAlerts(), ...renderRecordAlerts()];
  return [
    verdict,
    createElement(
      "div.columns",
      createElement(
        "section.card",
        createElement("h2", "Needs attention"),
        createElement(
          "ul.concerns",
          concerns.length ? concerns : renderAlert("good", "Nothing was found."),
        ),
      ),
      renderSealCard(),
    ),
    renderStatistics(),
    createElement(
      "div.columns",
      renderCheckList("Checked", data.verdict.checked),
      renderCheckList("Not checked", data.verdict.unchecked),
    ),
    renderContentNotice(),
  ];
}

function renderDisclaimer() {
  const { seal } = data.verdict;
  const command = [
    `deedbook verify ${formatSourceArgument()}`,
    data.hasDelivery && "--delivery",
    seal && "--trust KEY",
  ]
    .filter(Boolean)
    .join(" ");
  return [
    createElement(
      "p",
      createElement("strong", "This page is a view, not the evidence."),
      " Anyone can edit a page. To verify the evidence itself, run:",
    ),
    createElement("pre", command),
    seal &&
      createElement("p", "KEY is the signer’s public key. Get it from them, not from this page."),
  ];
}
