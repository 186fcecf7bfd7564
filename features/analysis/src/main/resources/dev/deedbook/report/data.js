// Decodes the page's data. An item's index in `items` is the number of its entry.

const data = JSON.parse(document.getElementById("data").textContent);
const items = data.items ? decodeItems(data.items) : [];
const causes = new Map(data.causes);
const calls = items.filter(isCall);
const ITEM_NOUN = data.isLedger ? "entry" : "record";
const ITEM_NOUN_PLURAL = data.isLedger ? "entries" : "records";

/** By item number: the later items that end, evaluate or retract it. */
const referrersByItem = groupBy(
  items.filter((item) => item.about >= 0),
  (item) => item.about,
);

function decodeItems({ texts: textColumns, words: stringTable, at, about, lacksContent }) {
  return at.map((time, n) => ({
    n,
    at: time,
    about: about[n],
    lacksContent: lacksContent[n] === 1,
    kind: stringTable[textColumns.kind[n]],
    id: stringTable[textColumns.id[n]],
    actor: stringTable[textColumns.actor[n]],
    session: stringTable[textColumns.session[n]],
    thread: stringTable[textColumns.thread[n]],
    subAgent: stringTable[textColumns.subAgent[n]],
    name: stringTable[textColumns.name[n]],
    title: stringTable[textColumns.title[n]],
    text: stringTable[textColumns.text[n]],
    detail: stringTable[textColumns.detail[n]],
    files: stringTable[textColumns.files[n]],
    marks: stringTable[textColumns.marks[n]],
    use: stringTable[textColumns.use[n]],
    outcome: stringTable[textColumns.outcome[n]],
  }));
}

function groupBy(list, getKey) {
  const groups = new Map();
  for (const element of list) {
    const key = getKey(element);
    if (groups.has(key)) groups.get(key).push(element);
    else groups.set(key, [element]);
  }
  return groups;
}

function isCall(item) {
  const isInternal = item.use === "policy" || item.use === "scheduler";
  return item.kind === "action" && !isInternal && !item.marks.includes("duplicate");
}

function isApproval(item) {
  return item.kind === "approval" && !item.outcome;
}

function getLabel(item) {
  return item.name || item.id;
}

function isCompromised(item) {
  return item.marks.includes("compromised");
}

/** Returns the earliest and latest time in `list`, or null if its items have no times. */
function getTimeSpan(list) {
  if (!data.isLedger || !list.length) return null;
  return list.reduce(
    ([first, last], { at }) => [Math.min(first, at), Math.max(last, at)],
    [Infinity, -Infinity],
  );
}

/** Returns the records from `item` to the retraction that invalidated it, or none if it is valid. */
function findRetractionPath(item) {
  const path = [];
  for (let step = item; causes.has(step.n); step = items[causes.get(step.n)]) {
    path.push(step);
    if (step.marks.includes("retracted")) return [...path, items[causes.get(step.n)]];
  }
  return path;
}

/** Formats the source as shell arguments: a file name, or --log with a URL. */
function formatSourceArgument() {
  const quoteShellWord = (word) =>
    /^[\w.:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const { source } = data;
  if (source.startsWith("--log ")) return `--log ${quoteShellWord(source.slice("--log ".length))}`;
  return quoteShellWord(source.startsWith("-") ? `./${source}` : source);
}
