// Builds elements. Every string becomes a text node, so recorded text is never markup.

const LINE_LENGTH_MAX = 300;
const CONTROL_CHARACTERS = /(?![\n\t])[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;

/** Escapes the characters that would hide or reorder text. */
function escapeControlCharacters(text) {
  const escapeCharacter = (character) =>
    "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  return String(text).replaceAll("\r\n", "\n").replace(CONTROL_CHARACTERS, escapeCharacter);
}

function appendChildren(element, ...children) {
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child instanceof Node ? child : escapeControlCharacters(child));
  }
  return element;
}

/** Creates an element from a selector such as "p.note". Falsy children are omitted. */
function createElement(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return appendChildren(element, children);
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function createSvgElement(tag, attributes, ...children) {
  return appendChildren(
    setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes),
    children,
  );
}

const ICONS = {
  good: "M6 12.5l4 4 8-9",
  warn: "M12 6v7.5M12 17.5v.1",
  bad: "M7.5 7.5l9 9M16.5 7.5l-9 9",
  info: "M12 11v6.5M12 6.7v.1",
};

function createIcon(severity) {
  const attributes = { class: `icon ${severity}`, viewBox: "0 0 24 24", "aria-hidden": true };
  return createSvgElement("svg", attributes, createSvgElement("path", { d: ICONS[severity] }));
}

function createLink(selector, route, ...children) {
  return setAttributes(createElement(selector, children), { href: `#${route}` });
}

function createButton(selector, onClick, ...children) {
  const element = setAttributes(createElement(selector, children), { type: "button" });
  element.addEventListener("click", onClick);
  return element;
}

const STATES_BY_SEVERITY = {
  good: ["succeeded", "sound", "met", "approved", "passed", "trusted", "supported"],
  warn: ["denied", "tainted", "retracted", "unsound", "unfinished", "not trusted", "risky"],
  bad: ["failed", "rejected", "compromised", "not met", "timed out", "check failed", "unsupported"],
};

function getSeverity(state) {
  return (
    Object.keys(STATES_BY_SEVERITY).find((severity) =>
      STATES_BY_SEVERITY[severity].includes(state),
    ) ?? "info"
  );
}

function createBadge(state, text = state) {
  return createElement(`span.badge.${getSeverity(state)}`, text);
}

function formatNumber(value) {
  return value.toLocaleString("en-US");
}

function formatCount(value, singular, plural = singular + "s") {
  return `${formatNumber(value)} ${value === 1 ? singular : plural}`;
}

function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function truncateText(text) {
  return text.length > LINE_LENGTH_MAX
    ? `${text.slice(0, LINE_LENGTH_MAX).replace(/\p{Cs}$/u, "")}…`
    : text;
}

function formatDateTime(epochSecond) {
  return new Date(epochSecond * 1000).toISOString().replace("T", " ").slice(0, -5);
}

function formatDuration(seconds) {
  if (seconds < 60) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

function createHeading(title, subtitle) {
  return createElement(
    "header.heading",
    createElement("h1", title),
    subtitle && createElement("p.note", subtitle),
  );
}

function createDefinitionList(pairs) {
  const nonEmptyPairs = pairs.filter(([, value]) => value);
  return createElement(
    "dl.fields",
    nonEmptyPairs.map(([name, value]) =>
      createElement("div", createElement("dt", name), createElement("dd", value)),
    ),
  );
}

/** Renders `elements` one page at a time, starting with the page that contains `initialIndex`. */
function createPaginatedList(elements, pageSize, renderPage, initialIndex = 0) {
  if (elements.length <= pageSize) return renderPage(elements);
  const body = createElement("div");
  const position = setAttributes(createElement("span"), { role: "status" });
  const lastPageIndex = Math.floor((elements.length - 1) / pageSize);
  let pageIndex = Math.floor(initialIndex / pageSize);
  const showPage = (requestedIndex) => {
    pageIndex = Math.min(Math.max(requestedIndex, 0), lastPageIndex);
    const end = Math.min((pageIndex + 1) * pageSize, elements.length);
    body.replaceChildren(renderPage(elements.slice(pageIndex * pageSize, end)));
    position.textContent = `${formatNumber(pageIndex * pageSize + 1)} to ${formatNumber(end)} of ${formatNumber(elements.length)}`;
  };
  showPage(pageIndex);
  const pager = createElement(
    "div.pager",
    position,
    createButton("button", () => showPage(0), "First"),
    createButton("button", () => showPage(pageIndex - 1), "Previous"),
    createButton("button", () => showPage(pageIndex + 1), "Next"),
    createButton("button", () => showPage(lastPageIndex), "Last"),
  );
  return createElement("div", pager, body);
}
