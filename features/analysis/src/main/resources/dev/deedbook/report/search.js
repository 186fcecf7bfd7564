// Every item, with search and filters. The URL stores them, so that Back and links work.

const SEARCH_FIELDS = ["text", "title", "detail", "name", "actor", "id", "session", "kind"];
const STATES = [
  "failed",
  "denied",
  "approved",
  "rejected",
  "no outcome",
  "succeeded",
  "retracted",
  "tainted",
  "compromised",
];
const OPTIONS_MAX = 200;

function createItemPredicate(query) {
  const [kind, state, actor, tool] = ["kind", "state", "actor", "tool"].map((name) =>
    query.get(name),
  );
  const patterns = (query.get("q") ?? "")
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
  return (item) =>
    (!kind || (kind === "call" ? isCall(item) : item.kind === kind)) &&
    (!actor || item.actor === actor) &&
    (!tool || (isCall(item) && item.title === tool)) &&
    (!state || listStates(item).includes(state)) &&
    patterns.every((pattern) => SEARCH_FIELDS.some((field) => pattern.test(item[field])));
}

function listMostFrequentValues(list, field) {
  const groups = [...groupBy(list, (item) => item[field])].filter(([value]) => value);
  return groups
    .sort((a, b) => b[1].length - a[1].length)
    .slice(0, OPTIONS_MAX)
    .map(([value]) => value)
    .sort();
}

function renderFilterSelect(name, values, query) {
  const createOption = (value, text) => setAttributes(createElement("option", text), { value });
  const select = setAttributes(
    createElement(
      "select",
      createOption("", "Any"),
      values.map((value) => createOption(value, value)),
    ),
    { name, "aria-label": capitalize(name) },
  );
  select.value = query.get(name) ?? "";
  return createElement("label", capitalize(name), select);
}

function renderEntriesView(query) {
  const requestedItem = items[query.get("n")];
  if (requestedItem?.kind) {
    return [
      createLink("a.back", "entries", `← All ${ITEM_NOUN_PLURAL}`),
      createHeading(`${capitalize(ITEM_NOUN)} ${requestedItem.n}`),
      createElement("section.card", renderItemList([requestedItem], true)),
    ];
  }
  const results = createElement("div");
  const total = setAttributes(createElement("h2"), { role: "status" });
  const showResults = (filters) => {
    const matches = items.filter(createItemPredicate(filters));
    total.textContent = formatCount(matches.length, ITEM_NOUN, ITEM_NOUN_PLURAL);
    results.replaceChildren(
      matches.length
        ? renderItemList(matches)
        : createElement("p.note", "No matches. Use fewer search terms or filters."),
    );
  };
  const form = setAttributes(
    createElement(
      "form.filters",
      createElement(
        "label.search",
        "Search",
        setAttributes(createElement("input"), {
          type: "search",
          name: "q",
          value: query.get("q") ?? "",
          placeholder: "Press / to search",
        }),
      ),
      renderFilterSelect("kind", ["call", ...listMostFrequentValues(items, "kind")], query),
      renderFilterSelect("state", STATES, query),
      renderFilterSelect("actor", listMostFrequentValues(items, "actor"), query),
      renderFilterSelect("tool", listMostFrequentValues(calls, "title"), query),
    ),
    { role: "search" },
  );
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    const filters = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
    history.replaceState(null, "", `#entries?${filters}`);
    showResults(filters);
  });
  showResults(query);
  return [
    createHeading(capitalize(ITEM_NOUN_PLURAL)),
    form,
    createElement("section.card", total, results),
    renderContentNotice(),
  ];
}
