// Sessions: a list, and for each a timeline with its files and commands.

const SESSIONS_PER_PAGE = 20;
const OUTCOME_BAR_CELL_COUNT = 60;

const testsBySession = new Map(data.tests?.map((tests) => [tests.session, tests]));

/** Records outside a session are grouped by thread, and count only if they hold a call. */
const sessions = [
  ...groupBy(
    items.filter((item) => item.session || item.thread),
    formatSessionTitle,
  ),
]
  .map(([title, list]) => ({
    title,
    list,
    calls: list.filter(isCall),
    testState: findTestState(list),
    review: reviewsBySession.get(list[0].session),
  }))
  .filter((session) => session.calls.length || session.list[0].session)
  .reverse();

/** "passed", "failed" or "unknown", as `show` gives it. Null if there was nothing to test. */
function findTestState(list) {
  const tests = testsBySession.get(list[0].session);
  const lacksContent = list.some((item) => item.lacksContent && isCall(item));
  return tests && (tests.hasRuns || tests.hasEdits || lacksContent) ? tests.outcome : null;
}

function formatSessionTitle(item) {
  return item.session ? `Session ${item.session}` : `Thread ${item.thread}`;
}

/** Excludes outcomes, which appear on their call's row, and policy decisions that allow a call. */
function isTimelineItem(item) {
  if (item.outcome === "rejected") return true;
  if (item.use === "policy") return !item.text.startsWith("allow");
  return item.kind !== "capability" && items[item.about]?.kind !== "action";
}

/** Renders the calls in `list` as cells, each colored by the worst outcome among its calls. */
function renderOutcomeBar(list) {
  const cells = groupBy(list.keys(), (i) => Math.floor((i * OUTCOME_BAR_CELL_COUNT) / list.length));
  const findWorstOutcome = (indexes) =>
    ["failed", "rejected", "denied", "open", "succeeded"].find((outcome) =>
      indexes.some((i) => list[i].outcome === outcome),
    );
  const cellElements = [...cells.values()].map((indexes) =>
    createElement(`i.${getSeverity(findWorstOutcome(indexes))}`),
  );
  return setAttributes(createElement("span.outcome-bar", cellElements), { "aria-hidden": true });
}

function renderOutcomeBadges(list) {
  const byOutcome = groupBy(list, (call) => call.outcome);
  return ["failed", "denied", "rejected", "open"]
    .filter((outcome) => byOutcome.has(outcome))
    .map((outcome) =>
      createBadge(
        outcome,
        `${formatNumber(byOutcome.get(outcome).length)} ${outcome === "open" ? "with no outcome" : outcome}`,
      ),
    );
}

function renderSessionSummary(session) {
  const span = getTimeSpan(session.list);
  const approvalCount = session.list.filter(isApproval).length;
  return [
    createElement(
      "span.note",
      [
        session.calls[0]?.actor,
        span && `${formatDateTime(span[0])} UTC`,
        span && formatDuration(span[1] - span[0]),
        formatCount(session.calls.length, "tool call"),
      ]
        .filter(Boolean)
        .join(" · "),
    ),
    renderOutcomeBar(session.calls),
    createElement(
      "span.states",
      session.testState && createBadge(session.testState, `tests ${session.testState}`),
      renderReviewBadges(session.review),
      renderOutcomeBadges(session.calls),
      approvalCount && createBadge("approved", formatCount(approvalCount, "approval")),
    ),
  ];
}

function renderSessionCard(session) {
  const prompt = session.list.find((item) => item.kind === "request" && item.text);
  return createElement(
    "li",
    createLink(
      "a.card.session",
      `sessions?session=${sessions.indexOf(session)}`,
      createElement("strong", session.title),
      prompt && createElement("span.description", truncateText(prompt.text)),
      renderSessionSummary(session),
    ),
  );
}

/** Renders the distinct files or commands of the calls in `list`, each with its outcomes. */
function renderTargetList(title, list, listNames) {
  if (!list.length) return null;
  const pairs = list.flatMap((call) =>
    listNames(call)
      .filter(Boolean)
      .map((name) => ({ name, call })),
  );
  const unnamedCount = list.filter((call) => !listNames(call).some(Boolean)).length;
  const renderRow = ([name, uses]) =>
    createElement(
      "li",
      createElement("code", name),
      createElement(
        "span.states",
        uses.length > 1 && createBadge(`${formatNumber(uses.length)}×`),
        renderOutcomeBadges(uses.map(({ call }) => call)),
      ),
    );
  return createElement(
    "section.card",
    createElement("h2", title),
    createPaginatedList([...groupBy(pairs, ({ name }) => name)], 25, (page) =>
      createElement("ul.targets", page.map(renderRow)),
    ),
    unnamedCount &&
      createElement(
        "p.note",
        `${formatCount(unnamedCount, "call")}, whose content is not in this page.`,
      ),
  );
}

function renderSessionView(session) {
  const filterCalls = (category) => session.calls.filter((call) => call.use === category);
  // A sub-agent's file is imported after its parent's, so entry order differs from event order.
  const steps = session.list.filter(isTimelineItem).sort((a, b) => a.at - b.at);
  return [
    createElement(
      "header.heading.session",
      createElement("h1", session.title),
      renderSessionSummary(session),
    ),
    renderReviewCards(session.review),
    createElement("section.card", createElement("h2", "Timeline"), renderTimeline(steps)),
    createElement(
      "div.columns",
      renderTargetList("Files edited", filterCalls("edit"), (call) => call.files.split("\0")),
      renderTargetList("Commands", filterCalls("command"), (call) => [call.text]),
    ),
  ];
}

function renderSessionsView(query) {
  const selectedSession = sessions.length === 1 ? sessions[0] : sessions[query.get("session")];
  if (selectedSession?.list) {
    return [
      sessions.length > 1 && createLink("a.back", "sessions", "← All sessions"),
      renderSessionView(selectedSession),
      renderContentNotice(),
    ];
  }
  return [
    createHeading(
      "Sessions",
      "Newest first. Each cell is a tool call, or several in a long session.",
    ),
    createPaginatedList(sessions, SESSIONS_PER_PAGE, (page) =>
      createElement("ol.cards", page.map(renderSessionCard)),
    ),
  ];
}

function renderSessionsForPrint() {
  const printedSessions = sessions.slice(0, SESSIONS_PER_PAGE);
  return [
    sessions.length > 1 && renderSessionsView(new URLSearchParams()),
    printedSessions.map(renderSessionView),
  ];
}
