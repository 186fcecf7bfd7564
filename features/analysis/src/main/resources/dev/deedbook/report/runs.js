// Runs, with each hop under the one that delegated to it.

/** The hops depth first, each with its depth. */
function listHopsDepthFirst(hops) {
  const children = groupBy(hops, (hop) => hop.parent);
  const listDescendants = (parent, depth) =>
    (children.get(parent) ?? []).flatMap((hop) => [
      { hop, depth },
      ...listDescendants(hop.name, depth + 1),
    ]);
  return listDescendants(undefined, 0);
}

function renderHopRow({ hop, depth }, start, end) {
  const outcome = hop.ending?.replaceAll("_", " ") ?? (hop.attempts ? "unfinished" : "");
  const formatPercentage = (millis) => `${(100 * millis) / Math.max(1, end - start)}%`;
  const bar = createElement(`i.${getSeverity(outcome)}`);
  Object.assign(bar.style, {
    marginLeft: formatPercentage(hop.start - start),
    width: formatPercentage(hop.end - hop.start),
  });
  const name = createElement(
    "strong",
    depth && createElement("span.note", "↳ "),
    hop.parent ? hop.name.split("/").at(-1) : hop.name,
  );
  name.style.paddingLeft = `${Math.min(depth, 8)}em`;
  const details = createElement(
    "details",
    createElement(
      "summary.hop",
      name,
      setAttributes(createElement("span.track", bar), { "aria-hidden": true }),
      createElement("span.lead", formatDuration((hop.end - hop.start) / 1000)),
      createElement(
        "span.states",
        hop.attempts > 1 && createBadge(`attempt ${hop.attempts}`),
        outcome && createBadge(outcome),
      ),
    ),
  );
  const renderBody = () =>
    createElement(
      "div.body",
      createDefinitionList([
        ["Hop", hop.name],
        ["Parent", hop.parent],
        ["Tool calls", formatNumber(hop.calls)],
        ["Data class", hop.dataClass],
        ["Model", hop.model],
        ["Produced", hop.produced.length && createElement("code", hop.produced.join(", "))],
      ]),
      renderTimeline(hop.items.map((n) => items[n]).filter(isTimelineItem)),
    );
  details.addEventListener("toggle", () => details.append(renderBody()), { once: true });
  return createElement("li", details);
}

function renderRunCard(run) {
  const start = run.hops.reduce((first, hop) => Math.min(first, hop.start), Infinity);
  const end = run.hops.reduce((last, hop) => Math.max(last, hop.end), -Infinity);
  return createElement(
    "section.card",
    createElement("h2.name", run.id),
    createElement(
      "ul.concerns",
      renderAlert(run.succeeded ? "good" : "bad", capitalize(run.state)),
    ),
    createPaginatedList(listHopsDepthFirst(run.hops), ITEMS_PER_PAGE, (page) =>
      createElement(
        "ol.items",
        page.map((hop) => renderHopRow(hop, start, end)),
      ),
    ),
  );
}

function renderRunsView() {
  return [
    createHeading("Runs", "Each hop is a task or a sub-agent. Its bar shows when it ran."),
    createPaginatedList([...data.runs].reverse(), 10, (page) =>
      createElement("div.cards", page.map(renderRunCard)),
    ),
  ];
}
