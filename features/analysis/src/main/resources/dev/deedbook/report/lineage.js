// The graph of candidates, from left to right, and why any of them is compromised.

const CANDIDATES_PER_PAGE = 40;
const NODE_GEOMETRY = { width: 190, height: 88, gapX: 28, gapY: 14 };
const PRINT_COLUMNS_MAX = 3;

function renderStandingBadge(item) {
  return createBadge(isCompromised(item) ? "compromised" : "sound");
}

/** Positions each candidate right of all its origins, in the row of the first if that is free. */
function computeLayout(candidates) {
  const positions = new Map();
  const nextFreeRows = [];
  for (const { n, origins } of candidates) {
    const originPositions = origins.map((origin) => positions.get(origin)).filter(Boolean);
    const column = Math.max(-1, ...originPositions.map((position) => position.column)) + 1;
    const row = Math.max(nextFreeRows[column] ?? 0, originPositions[0]?.row ?? 0);
    nextFreeRows[column] = row + 1;
    positions.set(n, {
      column,
      row,
      x: column * (NODE_GEOMETRY.width + NODE_GEOMETRY.gapX),
      y: row * (NODE_GEOMETRY.height + NODE_GEOMETRY.gapY),
    });
  }
  return { positions, columns: nextFreeRows.length, rows: Math.max(...nextFreeRows) };
}

function renderEdge(from, to) {
  const [x1, y1, x2, y2] = [
    from.x + NODE_GEOMETRY.width,
    from.y + NODE_GEOMETRY.height / 2,
    to.x,
    to.y + NODE_GEOMETRY.height / 2,
  ];
  const controlX = x2 - NODE_GEOMETRY.gapX / 2;
  return createSvgElement("path", {
    d: `M${x1} ${y1}H${x2 - NODE_GEOMETRY.gapX}C${controlX} ${y1} ${controlX} ${y2} ${x2} ${y2}`,
  });
}

/** The end of an edge whose origin is on an earlier page. */
function renderIncomingEdgeStub(to) {
  return createSvgElement("path", {
    class: "stub",
    d: `M${to.x} ${to.y + NODE_GEOMETRY.height / 2}h-20`,
  });
}

function renderCandidateNode(candidate, position, onSelect) {
  const item = items[candidate.n];
  const evidence = candidate.evidence.map((n) => `${items[n].title} ${items[n].text}`).join(", ");
  const origins = candidate.origins.map((n) => getLabel(items[n])).join(", ");
  const node = createButton(
    `button.node.${isCompromised(item) ? "bad" : "good"}`,
    () => onSelect(candidate),
    createElement("strong", getLabel(item)),
    createElement("span.description", evidence || "no current evaluation"),
    createElement(
      "span.states",
      renderStandingBadge(item),
      "choice" in candidate && createBadge("chosen"),
    ),
    origins && createElement("span.origins", `from ${origins}`),
  );
  Object.assign(node.style, {
    left: `${position.x}px`,
    top: `${position.y}px`,
    width: `${NODE_GEOMETRY.width}px`,
    height: `${NODE_GEOMETRY.height}px`,
  });
  return node;
}

function renderCandidatePanel(candidate) {
  const item = items[candidate.n];
  const choice = items[candidate.choice];
  const evaluations = (referrersByItem.get(item.n) ?? []).filter(
    ({ kind }) => kind === "evaluation",
  );
  const renderEvaluationRow = (evaluation) =>
    createElement(
      "li",
      createElement(
        "span",
        createItemLink(evaluation, `${evaluation.title} ${evaluation.text}`),
        createElement("span.note", ` by ${evaluation.actor}`),
      ),
      createElement(
        "span.states",
        evaluation.marks
          ? listStates(evaluation).map((state) => createBadge(state))
          : !candidate.evidence.includes(evaluation.n) && createBadge("superseded"),
      ),
    );
  return [
    createElement("h2.name", getLabel(item), " ", renderStandingBadge(item)),
    renderRetractionPath(item),
    evaluations.length && [
      createElement("h3", "Evaluations"),
      createPaginatedList(evaluations, 20, (page) =>
        createElement("ul.targets", page.map(renderEvaluationRow)),
      ),
    ],
    createDefinitionList([
      [
        "From",
        candidate.origins.length &&
          candidate.origins.map((n, i) => [
            i && ", ",
            createItemLink(items[n], getLabel(items[n])),
          ]),
      ],
      [
        "Chosen in",
        choice && [
          createItemLink(choice, getLabel(choice)),
          " ",
          choice.marks && createBadge("unsound"),
        ],
      ],
      ["By", item.actor],
      ["Source", createElement("code", item.text)],
      ["Note", item.detail],
    ]),
  ];
}

function renderGraph(candidates, requestedCandidate, panel) {
  const { positions, columns, rows } = computeLayout(candidates);
  const size = {
    width: columns * (NODE_GEOMETRY.width + NODE_GEOMETRY.gapX) - NODE_GEOMETRY.gapX,
    height: rows * (NODE_GEOMETRY.height + NODE_GEOMETRY.gapY) - NODE_GEOMETRY.gapY,
  };
  const edges = candidates.flatMap(({ n, origins }) =>
    origins
      .filter((origin) => positions.has(origin))
      .map((origin) => ({ n, origin, path: renderEdge(positions.get(origin), positions.get(n)) })),
  );
  const stubs = candidates
    .filter(({ origins }) => origins.some((origin) => !positions.has(origin)))
    .map(({ n }) => renderIncomingEdgeStub(positions.get(n)));
  const selectCandidate = (candidate) => {
    const path = new Set(findRetractionPath(items[candidate.n]).map(({ n }) => n));
    nodes.forEach((node, i) => {
      setAttributes(node, { "aria-pressed": candidates[i] === candidate }).classList.toggle(
        "traced",
        path.has(candidates[i].n),
      );
    });
    for (const { n, origin, path: line } of edges) {
      line.classList.toggle(
        "traced",
        path.has(n) && (path.has(origin) || items[causes.get(n)].kind === "selection"),
      );
    }
    panel.replaceChildren(createElement("div", renderCandidatePanel(candidate)));
  };
  const selectAndScroll = (candidate) => {
    selectCandidate(candidate);
    panel.scrollIntoView({ block: "nearest" });
  };
  const nodes = candidates.map((candidate) =>
    renderCandidateNode(candidate, positions.get(candidate.n), selectAndScroll),
  );
  const canvas = createElement(
    `div.canvas.${columns > PRINT_COLUMNS_MAX ? "wide" : ""}`,
    createSvgElement(
      "svg",
      { ...size, "aria-hidden": true },
      edges.map(({ path }) => path),
      stubs,
    ),
    nodes,
  );
  Object.assign(canvas.style, { width: `${size.width}px`, height: `${size.height}px` });
  const viewport = createElement("div.graph", canvas);
  if (candidates.includes(requestedCandidate)) {
    selectCandidate(requestedCandidate);
    const { x, y } = positions.get(requestedCandidate.n);
    requestAnimationFrame(() =>
      viewport.scrollTo(
        x + NODE_GEOMETRY.width + NODE_GEOMETRY.gapX - viewport.clientWidth,
        y + 2 * NODE_GEOMETRY.height - viewport.clientHeight,
      ),
    );
  }
  return viewport;
}

function renderLineageView(query) {
  const requestedCandidate = data.candidates.find(({ n }) => String(n) === query.get("candidate"));
  const hint = createElement(
    "p.note.screen",
    "Choose a candidate to see its evidence. A compromised one shows its path to the retraction.",
  );
  const panel = setAttributes(createElement("aside.card.panel", hint), {
    "aria-live": "polite",
    "aria-label": "The chosen candidate",
  });
  const initialIndex = Math.max(0, data.candidates.indexOf(requestedCandidate));
  return [
    createHeading(
      "Lineage",
      "Each candidate is to the right of the candidates it derives from. The links are its producer’s claims.",
    ),
    createElement(
      "div.lineage",
      createPaginatedList(
        data.candidates,
        CANDIDATES_PER_PAGE,
        (page) => renderGraph(page, requestedCandidate, panel),
        initialIndex,
      ),
      panel,
    ),
  ];
}

/** A printed page is not interactive, so each compromised candidate's path is expanded. */
function renderLineageForPrint() {
  const compromised = data.candidates.filter(({ n }) => isCompromised(items[n]));
  const renderPage = (page) =>
    createElement(
      "div.columns",
      page.map((candidate) => createElement("section.card.panel", renderCandidatePanel(candidate))),
    );
  return [
    renderLineageView(new URLSearchParams()),
    createPaginatedList(compromised, 20, renderPage),
  ];
}
