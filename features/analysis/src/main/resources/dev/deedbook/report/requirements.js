// Each request's requirements against the current evaluations of each candidate.

const CANDIDATES_PER_TABLE = 4;

function renderEvaluationCell(requirement, candidate) {
  const assessment = requirement.judged.find((entry) => entry.candidate === candidate);
  if (!assessment) return createElement("td", createBadge("not evaluated"));
  const renderEvaluation = (label, n) =>
    createElement(
      "p.note",
      label,
      createItemLink(items[n], `${items[n].title} ${items[n].text}`),
      `, by ${items[n].actor}`,
    );
  return createElement(
    "td",
    createBadge(assessment.met ? "met" : "not met"),
    assessment.restsOnChangedTests && [" ", createBadge("failed", "changed its tests")],
    assessment.evaluations.map((n) => renderEvaluation("", n)),
    assessment.attempts.map((n) => renderEvaluation("Other attempt: ", n)),
  );
}

function renderRequirementTable(request, candidates) {
  const renderColumnHeader = (n) =>
    createElement(
      "th",
      createItemLink(items[n], getLabel(items[n])),
      " ",
      n === request.delivery?.candidate && createBadge("delivered"),
      isCompromised(items[n]) && createBadge("compromised"),
    );
  const renderRow = (requirement) =>
    createElement(
      "tr",
      setAttributes(
        createElement(
          "th",
          items[requirement.n].title,
          " ",
          !requirement.required && createBadge("optional"),
          createElement("p.note", items[requirement.n].text),
        ),
        { scope: "row" },
      ),
      candidates.length
        ? candidates.map((n) => renderEvaluationCell(requirement, n))
        : createElement("td", createBadge("not evaluated")),
    );
  return createPaginatedList(request.requirements, 50, (page) =>
    setAttributes(
      createElement(
        "div.scroll",
        createElement(
          "table",
          createElement(
            "thead",
            createElement(
              "tr",
              createElement("th", "Requirement"),
              candidates.length
                ? candidates.map(renderColumnHeader)
                : createElement("th", "Candidates"),
            ),
          ),
          createElement("tbody", page.map(renderRow)),
        ),
      ),
      { tabindex: 0, role: "region", "aria-label": "Requirements by candidate" },
    ),
  );
}

function renderDeliveryState({ candidate, problems, hasTestChanges, restsOnChangedTests }) {
  const delivery = `The delivery of ${getLabel(items[candidate])}`;
  return createElement(
    "ul.concerns",
    problems.length
      ? problems.map((problem) => renderAlert("bad", `${delivery} does not hold: ${problem}`))
      : restsOnChangedTests
        ? renderAlert("bad", `${delivery} holds only with tests that the candidate changed.`)
        : hasTestChanges
          ? renderAlert("warn", `${delivery} holds with the original tests, which it changed.`)
          : renderAlert("good", `${delivery} holds.`),
  );
}

function renderRequestCard(request) {
  const assessed = request.requirements.flatMap(({ judged: assessed }) =>
    assessed.map(({ candidate }) => candidate),
  );
  const delivered = request.delivery ? [request.delivery.candidate] : [];
  const candidates = [...new Set([...delivered, ...assessed.sort((a, b) => b - a)])];
  return createElement(
    "section.card",
    createElement(
      "h2.name",
      request.objective,
      " ",
      listStates(items[request.n]).map((state) => createBadge(state)),
    ),
    request.delivery && renderDeliveryState(request.delivery),
    createPaginatedList(candidates, CANDIDATES_PER_TABLE, (page) =>
      renderRequirementTable(request, page),
    ),
  );
}

function renderRequirementsView() {
  return [
    createHeading(
      "Requirements",
      "Only current evaluations count. They are their authors’ claims: no check was run again.",
    ),
    createPaginatedList(data.requests, 10, (page) =>
      createElement("div.cards", page.map(renderRequestCard)),
    ),
  ];
}
