// Renders an item as an expandable row, and lists of such rows.

const ITEMS_PER_PAGE = 100;
const MOBILE_LINE_LENGTH_MAX = 24;

function formatHeadline(item) {
  if (item.kind === "event") return `Event: ${item.title}`;
  if (item.use === "policy") return `Policy on ${item.title}`;
  if (item.kind === "action") return item.title || "Action";
  return [capitalize(item.kind), item.name || item.title].join(" ").trim();
}

function listStates(item) {
  const approvalState = isApproval(item) && "approved";
  const outcome = item.outcome === "open" ? "no outcome" : item.outcome;
  const isPolicyDecision = item.use === "policy" && outcome === "succeeded";
  return [approvalState, !isPolicyDecision && outcome, ...item.marks.split(" ")].filter(Boolean);
}

function formatDescription(item) {
  const isEvaluation = item.kind === "evaluation" && item.about >= 0;
  return isEvaluation ? `${getLabel(items[item.about])}: ${item.text}` : item.text;
}

function createItemLink(item, text = `${ITEM_NOUN} ${item.n}`) {
  const isInGraph = item.kind === "candidate" && !item.outcome;
  return createLink("a", isInGraph ? `lineage?candidate=${item.n}` : `entries?n=${item.n}`, text);
}

function renderItemBody(item) {
  const referrers = referrersByItem.get(item.n) ?? [];
  const correction = referrers.findLast(({ title }) => title === "correction");
  const recordedOutcomeItem = referrers.find(({ kind }) => kind === "result" || kind === "refusal");
  const outcomeItem = correction?.detail ? correction : recordedOutcomeItem;
  const renderBlock = (title, text) =>
    text && [createElement("h3", title), createElement("pre", text)];
  const isLong = item.text.length > MOBILE_LINE_LENGTH_MAX || item.text.includes("\n");
  const isContentMissing = item.lacksContent || outcomeItem?.lacksContent;
  return createElement(
    "div.body",
    createDefinitionList([
      [capitalize(ITEM_NOUN), String(item.n)],
      ["Id", createElement("code", item.id)],
      ["By", item.actor],
      ["Sub-agent", item.subAgent],
      ["Time", data.isLedger && `${formatDateTime(item.at)} UTC`],
      ["About", item.about >= 0 && createItemLink(items[item.about])],
      ["Ended", outcomeItem && [createItemLink(outcomeItem), `, by ${outcomeItem.actor}`]],
      ["Corrected", correction && [createItemLink(correction), `: ${correction.text}`]],
    ]),
    isLong && !(isCall(item) && item.detail) && renderBlock("Text", item.text),
    renderBlock(item.kind === "action" ? "Input" : "Detail", item.detail),
    renderBlock("Output", outcomeItem?.detail),
    isContentMissing &&
      createElement(
        "p.note",
        "Its content is not in the evidence: it was withheld, erased or lost.",
      ),
    renderRetractionPath(item),
  );
}

function renderItemRow(item, prefix, isExpanded) {
  const states = listStates(item);
  const severity = ["bad", "warn", "good"].find((candidate) =>
    states.some((state) => getSeverity(state) === candidate),
  );
  const missingContentText =
    data.withContent && item.lacksContent && !item.text && "Content unavailable";
  const description = missingContentText || truncateText(formatDescription(item)) || item.actor;
  const details = createElement(
    "details",
    createElement(
      "summary",
      createElement("span.lead", prefix),
      createElement(`span.dot.${severity ?? "info"}`),
      createElement("strong", formatHeadline(item)),
      createElement(`span.description.${isCall(item) && item.text ? "mono" : ""}`, description),
      createElement(
        "span.states",
        item.subAgent && createBadge("sub-agent"),
        states.map((state) => createBadge(state)),
      ),
    ),
  );
  if (isExpanded) setAttributes(details, { open: "" }).append(renderItemBody(item));
  else
    details.addEventListener("toggle", () => details.append(renderItemBody(item)), { once: true });
  return createElement("li", details);
}

function renderItemList(list, isExpanded = false) {
  const renderPage = (page) =>
    createElement(
      "ol.items",
      page.map((item) => renderItemRow(item, String(item.n), isExpanded)),
    );
  return createPaginatedList(list, ITEMS_PER_PAGE, renderPage);
}

function renderTimeline(list) {
  const formatPrefix = (item) =>
    data.isLedger ? formatDateTime(item.at).slice(-8) : String(item.n);
  const formatDay = (item) => formatDateTime(item.at).slice(0, -9);
  const spansMultipleDays =
    data.isLedger && list.length > 0 && formatDay(list[0]) !== formatDay(list.at(-1));
  const renderDayRow = (item, previous) =>
    spansMultipleDays &&
    (!previous || formatDay(previous) !== formatDay(item)) &&
    createElement("li.day", formatDay(item));
  const renderPage = (page) =>
    createElement(
      "ol.items.timeline",
      page.map((item, i) => [
        renderDayRow(item, page[i - 1]),
        renderItemRow(item, formatPrefix(item)),
      ]),
    );
  return createPaginatedList(list, ITEMS_PER_PAGE, renderPage);
}

const PATH_END_STEP_COUNT = 5;

function renderPathStep(step, previous) {
  const verb = !previous
    ? ""
    : step.kind === "retraction"
      ? "was retracted in"
      : previous.kind !== "candidate"
        ? "depends on"
        : step.kind === "selection"
          ? "continues from"
          : "comes from";
  const description =
    step.kind === "retraction"
      ? `“${step.text}”, by ${step.actor}`
      : step.kind === "evaluation"
        ? `${step.title} of ${formatDescription(step)}`
        : "";
  return createElement(
    `li.${step.kind === "retraction" ? "origin" : ""}`,
    verb && createElement("span.note", verb, " "),
    createItemLink(step, `${step.kind} ${getLabel(step)}`),
    description && createElement("p", description),
  );
}

/** Renders the path from `item` to a retraction. The middle of a long path is collapsed. */
function renderRetractionPath(item) {
  const path = findRetractionPath(item);
  if (!path.length) return null;
  const skippedCount = Math.max(0, path.length - 2 * PATH_END_STEP_COUNT);
  const steps = path.map((step, i) => {
    if (i < PATH_END_STEP_COUNT || i >= PATH_END_STEP_COUNT + skippedCount)
      return renderPathStep(step, path[i - 1]);
    return (
      i === PATH_END_STEP_COUNT &&
      createElement("li", createItemLink(step, formatCount(skippedCount, "more step")))
    );
  });
  return [createElement("h3", "Path to the retraction"), createElement("ol.path", steps)];
}

function renderContentNotice() {
  if (data.withContent) return null;
  return createElement(
    "p.notice",
    "Prompts, replies, paths, commands and outputs are omitted from this page. ",
    "To include them, use ",
    createElement("code", "deedbook report --with-content"),
    ".",
  );
}
