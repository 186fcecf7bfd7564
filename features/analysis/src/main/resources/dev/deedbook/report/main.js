// Selects the view by the URL fragment, and adds all views for printing.

const VIEWS = [
  { route: "overview", title: "Overview", render: renderOverview, isAvailable: true },
  {
    route: "sessions",
    title: "Sessions",
    render: renderSessionsView,
    renderForPrint: renderSessionsForPrint,
    isAvailable: sessions.length,
  },
  {
    route: "lineage",
    title: "Lineage",
    render: renderLineageView,
    renderForPrint: renderLineageForPrint,
    isAvailable: data.candidates?.length,
  },
  {
    route: "requirements",
    title: "Requirements",
    render: renderRequirementsView,
    isAvailable: data.requests?.length,
  },
  { route: "runs", title: "Runs", render: renderRunsView, isAvailable: data.runs?.length },
  {
    route: "entries",
    title: capitalize(ITEM_NOUN_PLURAL),
    render: renderEntriesView,
    isAvailable: items.length,
  },
].filter((view) => view.isAvailable);

const main = document.getElementById("main");
const nav = document.getElementById("views");

function getCurrentView() {
  const [route, query] = location.hash.slice(1).split("?");
  return [VIEWS.find((view) => view.route === route) ?? VIEWS[0], new URLSearchParams(query)];
}

function renderCurrentView() {
  const [view, query] = getCurrentView();
  main.replaceChildren(createElement("div.view", view.render(query)));
  for (const tab of nav.children)
    setAttributes(tab, { "aria-current": tab.hash === `#${view.route}` && "page" });
}

function handleNavigation() {
  renderCurrentView();
  window.scrollTo(0, 0);
  setAttributes(main.querySelector("h1"), { tabindex: -1 }).focus({ preventScroll: true });
}

function handleSearchShortcut(event) {
  const isTyping =
    event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey;
  if (event.key !== "/" || isTyping || !items.length) return;
  event.preventDefault();
  if (!main.querySelector("input")) {
    history.pushState(null, "", "#entries");
    handleNavigation();
  }
  main.querySelector("input").focus();
}

/** Printing the overview prints the whole report. Any other view prints only itself. */
function preparePrintView() {
  if (getCurrentView()[0] !== VIEWS[0]) return;
  for (const view of VIEWS.slice(1).filter(({ route }) => route !== "entries")) {
    main.append(createElement("div.view.print-only", (view.renderForPrint ?? view.render)()));
  }
}

document.title = `${verdictLabel} · ${escapeControlCharacters(data.source)} · Deedbook report`;
appendChildren(
  document.getElementById("status"),
  createElement("code", data.source),
  createElement(`span.badge.${verdictSeverity}`, verdictLabel),
);
appendChildren(document.getElementById("footer"), renderDisclaimer());
if (VIEWS.length > 1)
  appendChildren(
    nav,
    VIEWS.map((view) => createLink("a", view.route, view.title)),
  );
else nav.remove();
window.addEventListener("hashchange", handleNavigation);
window.addEventListener("keydown", handleSearchShortcut);
window.addEventListener("beforeprint", preparePrintView);
window.addEventListener("afterprint", () =>
  main.querySelectorAll(".print-only").forEach((view) => view.remove()),
);
renderCurrentView();
