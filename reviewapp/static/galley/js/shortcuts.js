// The single-letter shortcuts. They can be switched off, since dictation would set them off.

import { activate, activeCard, activeId, goTo } from "./cards.js";
import { compose } from "./composer.js";
import { enterDocument } from "./keyboard-selection.js";
import { find, findAll, on, state, toast } from "./dom.js";
import { fileBeside, focusFilter, isAllChanges, markViewedAndGoOn, stepFiles } from "./files.js";
import { openFold, unfoldAt } from "./folds.js";
import { marksData, offsetOf } from "./marks.js";
import { sourceMaps } from "./source-map.js";
import { openDialog } from "./widgets.js";

const DISABLED_KEY = "galley:letter-keys-off";
const CHANGES =
  "#document :is(ins, del, [class*=diff-], .line:is(.added, .removed, .moved), [data-rest]):not(.suggested)";

const findings = () => (find("#marks") ? marksData().findings : []);

/** Go to a card, once its words have loaded. @param {string} id */
async function show(id) {
  const card = document.getElementById(id);
  if (card ? card.hidden : id.startsWith("finding-")) await unfoldAt(placeOf(id));
  goTo(id);
}

/** Open the nearest file that matches, at its first or last `kind` of thing. Return whether there is one.
 * @param {number} by @param {string} selector @param {string} kind */
function goOnInto(by, selector, kind, wraps = false) {
  const link =
    find("#files") && !isAllChanges() && fileBeside(by, (each) => each.matches(selector), { wraps });
  if (link) location.assign(`${link.href}#${by > 0 ? "first" : "last"}-${kind}`);
  return Boolean(link);
}

/** Where a thread's or a finding's words start in the page. @param {string} id */
function placeOf(id) {
  const finding = findings().find((each) => `finding-${each.id}` === id);
  return finding ? finding.start : offsetOf(document.getElementById(id));
}

/** The offset of the first text on the screen, or -1 at the top of the page. */
function placeInView() {
  const isBelow = (/** @type {Element} */ element) => element.getBoundingClientRect().bottom > 100;
  if (!find("#document") || find("#document").getBoundingClientRect().top > 100) return -1;
  return sourceMaps().now.inPage.find(({ element }) => isBelow(element))?.start ?? -1;
}

/** Go on from the active card, or else from the screen.
 * @param {string[]} ids @param {number} by @param {string} emptyMessage */
function step(ids, by, emptyMessage) {
  if (!ids.length) return toast(emptyMessage);
  const at = ids.indexOf(activeCard()?.id);
  if (at >= 0) return show(ids.at((at + by) % ids.length));
  const here = placeInView();
  const next = here < 0 ? 0 : ids.findIndex((id) => placeOf(id) >= here);
  show(ids.at(Math.max(next, 0) + Math.min(by, 0)));
}

function openThreads() {
  const cards = findAll(".card[data-thread]:not(.resolved)");
  if (find("#document")) cards.sort((a, b) => offsetOf(a) - offsetOf(b));
  return cards.map((card) => card.id);
}

/** The threads in order, when one of them was last acted on. That one may have gone since. */
let left = { id: "", order: [""] };

/** Return the nearest thread to the one that was left, among those that are still open. @param {number} by */
function threadBeside(by) {
  const at = left.order.indexOf(left.id);
  const [open, others] = [openThreads(), [...left.order.slice(at + 1), ...left.order.slice(0, at)]];
  return (by > 0 ? others : others.reverse()).find((id) => open.includes(id));
}

function stepThreads(/** @type {number} */ by) {
  const ids = openThreads();
  const resumed = activeId() === left.id && !ids.includes(left.id) && threadBeside(by);
  const order = ids.includes(activeId()) || activeId() !== left.id ? ids : left.order;
  const isAtEnd = !ids.length || order.at(by > 0 ? -1 : 0) === activeId();
  if (isAtEnd && goOnInto(by, ":has(.count)", "thread", true)) return;
  if (resumed) show(resumed);
  else step(ids, by, "There is no open thread here.");
}

on("htmx:beforeRequest", ".card[data-thread]", ({ id }) => {
  if (openThreads().includes(id)) left = { id, order: openThreads() };
});

/** Accept or reject the active suggestion, and go on to the next thread. @param {string} key */
function decide(key) {
  const button = activeCard() && find(`[data-key=${key}]`, activeCard());
  if (!button) return;
  const goOn = () => activeId() === left.id && stepThreads(1);
  if (button.closest("[data-thread]")) button.addEventListener("galley:done", goOn, { once: true });
  button.click();
}

function stepFindings(/** @type {number} */ by) {
  step(
    findings().map(({ id }) => `finding-${id}`),
    by,
    "There is no finding here.",
  );
}

/** Scroll to the nearest change above or below the reading line. @param {number} by */
async function stepChanges(by) {
  const changes = findAll(CHANGES);
  const distances = changes.map((change) => by * (change.getBoundingClientRect().top - innerHeight / 3));
  const nearest = Math.min(...distances.filter((distance) => distance > 40));
  const next = changes[distances.indexOf(nearest)];
  if (next?.matches("[data-rest]")) {
    if (await openFold(next)) await stepChanges(by);
    return;
  }
  const before = scrollY;
  if (next) scrollBy(0, by * nearest);
  if (scrollY === before && !("since" in state() && goOnInto(by, ":not(.file-unchanged)", "change")))
    toast(`There is no change further ${by > 0 ? "down" : "up"}.`);
}

/** Finish a step that began in another file. */
export function resumeStep() {
  const [, end, kind] = /^#(first|last)-(thread|change)$/.exec(location.hash) ?? [];
  if (!kind || "partial" in state()) return;
  const at = end === "first" ? 0 : -1;
  const change = kind === "change" && findAll(CHANGES).at(at);
  if (change) scrollBy(0, change.getBoundingClientRect().top - innerHeight / 3);
  else if (kind === "thread" && openThreads().length) show(openThreads().at(at));
  history.replaceState(null, "", location.pathname + location.search);
}

const press = (/** @type {string} */ key) => activeCard() && find(`[data-key=${key}]`, activeCard())?.click();

function startSuggesting() {
  const button = find("[data-mode=suggesting]");
  if (button) button.click();
  else toast("Select some words first.");
}

function showHelp() {
  find("#dialog").replaceChildren(find("template#help").content.cloneNode(true));
  find("input[data-letter-keys]").checked = !localStorage.getItem(DISABLED_KEY);
  openDialog();
}

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  c: () => compose("comment") || toast("Select some words first."),
  s: () => compose("suggest") || startSuggesting(),
  t: () => find("[data-compose=tie]") && (compose("tie") || toast("Select some words first.")),
  d: () => find("#document") && enterDocument(),
  n: () => stepThreads(1),
  p: () => stepThreads(-1),
  j: () => stepFindings(1),
  k: () => stepFindings(-1),
  "]": () => stepChanges(1),
  "[": () => stepChanges(-1),
  ".": () => find("#files") && stepFiles(1),
  ",": () => find("#files") && stepFiles(-1),
  v: () => find("#files") && markViewedAndGoOn(),
  f: focusFilter,
  "/": () => (find(".review-search") ? find("input[name=q]").select() : find("[data-search]").click()),
  r: () => press("r"),
  e: () => press("e"),
  a: () => decide("a"),
  x: () => decide("x"),
  y: () => press("y"),
  o: () => press("o"),
  "?": showHelp,
};

function leave() {
  if (activeCard()) find("#document")?.focus({ preventScroll: true });
  else getSelection().removeAllRanges();
  activate(null);
}

// While capturing, so that it sees an open menu before Escape closes that.
document.addEventListener(
  "keydown",
  (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.isContentEditable) return;
    if (find("dialog[open], .menu[open], [role=listbox]")) return;
    if (event.key === "Escape") return leave();
    if (
      event.target.closest("input:not([type=checkbox], [type=radio]), textarea, select") ||
      localStorage.getItem(DISABLED_KEY)
    )
      return;
    if (Object.hasOwn(ACTIONS, event.key)) {
      event.preventDefault();
      if (!(event.repeat && "axeyov".includes(event.key))) ACTIONS[event.key]();
    }
  },
  true,
);

document.addEventListener("galley:updated", () => setTimeout(resumeStep)); // a long page comes in two parts
on("click", "[data-step-change]", ({ dataset }) => stepChanges(Number(dataset.stepChange)));
on("click", "[data-help]", showHelp);
on("change", "input[data-letter-keys]", (box) => localStorage.setItem(DISABLED_KEY, box.checked ? "" : "1"));
