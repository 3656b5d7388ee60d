// The switch between commenting, suggesting and editing, and between the three ways to show suggestions.

import "./input.js";
import { activate, activeCard, activeId } from "../cards.js";
import { select, selected } from "../caret.js";
import { compose } from "../composer.js";
import { emit, find, findAll, formBody, on, state } from "../dom.js";
import { storageKey } from "../drafts.js";
import { cardAt } from "../marks.js";
import { request } from "../requests.js";
import { elementOf, sourceMaps } from "../source-map.js";
import { forgetHistory } from "./commands.js";
import { adoptSaved, currentMode, drawEdits, setMode } from "./drafts.js";
import { groupBlocks } from "./long-pages.js";
import { showUnsaved } from "./saving.js";

/** Controls within a page. Their keys are their own, so they are not typed in. */
const CONTROLS = "summary, [role=button], button";
const SCROLLING = ":is(pre, table)[tabindex]";
const isNarrow = matchMedia("(width < 860px)");
const hasPage = () => Boolean(find("#modes") && find("#document .prose"));
/** A filter that hides one's own suggestions would hide what is typed. */
const hidesOwn = () => /[?&]threads=(?!open|all|mine)/.test(location.search);

/** Where the caret last was, to go back to. @type {import("./commands.js").Selected | null} */
let lastSelection = null;
let resultKey = "";

function showMode() {
  const root = find("#document");
  const isTyping = currentMode() !== "commenting" && hasPage();
  for (const button of findAll("[data-mode]"))
    button.ariaPressed = String(button.dataset.mode === currentMode());
  document.body.dataset.typing = isTyping ? currentMode() : "";
  if (isTyping === root.hasAttribute("contenteditable")) return;
  // A phone's keyboard corrects only where spelling is checked. Elsewhere, Galley's own findings do.
  const attributes = {
    contenteditable: "true",
    spellcheck: String(matchMedia("(pointer: coarse)").matches),
    "aria-multiline": "true",
  };
  for (const [name, value] of Object.entries(attributes))
    isTyping ? root.setAttribute(name, value) : root.removeAttribute(name);
  root.role = isTyping ? "textbox" : "region";
  root.setAttribute("aria-describedby", isTyping ? "typing-keys" : "document-keys");
}

export function drawTyping() {
  if (find("#modes")) find("#modes").hidden = !hasPage();
  if (find("#document")) {
    adoptSaved();
    showMode();
    drawEdits();
    if (find("#document").isContentEditable) groupBlocks();
    if (hasPage()) showView();
  }
  showUnsaved();
}

/** @param {string} mode */
function choose(mode) {
  sessionStorage.setItem(storageKey("mode"), mode);
  if (mode !== currentMode()) forgetHistory();
  setMode(/** @type {import("./drafts.js").Mode} */ (mode));
  emit("galley:cards");
}

/** Put the caret where it last was, or else in the first text in view. */
function placeCaret() {
  const isInView = (/** @type {number} */ top) => top > 90 && top < innerHeight;
  if (lastSelection) select(...lastSelection);
  if (selected() && isInView(getSelection().getRangeAt(0).getBoundingClientRect().bottom)) return;
  const run = sourceMaps().now.inPage.find(({ element }) => element.getBoundingClientRect().top > 90);
  if (run) select({ at: run.start, index: 0 });
}

on("mousedown", "[data-mode]", (_, event) => event.preventDefault()); // keeps the selection
on("click", "[data-mode]", ({ dataset: { mode } }) => {
  const view = find("select[data-view]");
  lastSelection = selected() ?? lastSelection;
  if (view) view.value = "marked";
  choose(mode);
  if (mode === "commenting") return;
  if (hidesOwn()) return location.replace(location.href.replace(/([?&]threads=)[^&#]*/, "$1open"));
  find("#document").focus({ preventScroll: true });
  placeCaret();
});

async function showView() {
  const control = find("select[data-view]");
  const [view, result] = [control?.value ?? "marked", find("#result")];
  find(".document-layout").dataset.view = view;
  const cards = () => findAll("#cards > [data-edits]").map(({ dataset }) => dataset.edits);
  const key = view === "result" ? [sourceMaps().key, ...cards()].join() : "";
  if (key === resultKey) return;
  resultKey = key;
  if (!key) return result.replaceChildren();
  const query = formBody({ document: state().document, revision: state().revision });
  const html = await request(result, `${control.dataset.view}?${query}`);
  if (html === null || key !== resultKey) return;
  result.innerHTML = html;
  emit("galley:updated");
}

on("change", "select[data-view]", () => choose("commenting"));

on("keydown", "#document[contenteditable]", (_, event) => {
  if (event.isComposing) return;
  if (event.code === "KeyM" && event.altKey && (event.ctrlKey || event.metaKey) && compose("comment"))
    event.preventDefault();
  if (event.key !== "Escape") return;
  // Out of the text, so that letters are shortcuts again.
  const isInSheet = isNarrow.matches && !activeCard()?.checkVisibility();
  ((!isInSheet && activeCard()) || find("[data-mode][aria-pressed=true]")).focus({ preventScroll: true });
});

on("focusin", "body", (_, { target }) => {
  const root = find("#document[contenteditable]");
  if (!root) return;
  if (target === root) {
    if (!root.matches(":active") && !selected()) placeCaret();
  } else if (!root.contains(target) && root.contains(getSelection().anchorNode)) {
    getSelection().removeAllRanges(); // else some browsers go on typing there
  }
});

// The card of the suggestion at the caret is the active one. On a phone its sheet would cover the keyboard.
document.addEventListener("selectionchange", followCaret);
document.addEventListener("galley:updated", () => setTimeout(followCaret));

function followCaret() {
  const root = find("#document[contenteditable]");
  if (!root || document.activeElement !== root) return;
  lastSelection = selected() ?? lastSelection;
  if (isNarrow.matches || !lastSelection || !getSelection().isCollapsed) return;
  const around = elementOf(getSelection().focusNode)?.closest(".of-thread, [data-card]")?.dataset;
  const id = cardAt(lastSelection[0].at)?.id ?? around?.for ?? around?.card;
  if (id || activeId()?.startsWith("thread-")) activate(id ?? null);
}

// Editable text takes no clicks on links, so Ctrl or Cmd opens one.
on("click", "#document[contenteditable] a[href]", (link, event) => {
  event.preventDefault();
  if (event.ctrlKey || event.metaKey) open(link.href, "_blank", "noopener,noreferrer");
});
on("mousedown", "#document[contenteditable]", (_, { target }) => {
  target.closest(CONTROLS)?.setAttribute("contenteditable", "false");
  // Code and tables take the focus so that keys can scroll them, but a click is to place the caret.
  for (let box = target.closest(SCROLLING); box; box = box.parentElement.closest(SCROLLING)) {
    box.removeAttribute("tabindex");
    setTimeout(() => box.setAttribute("tabindex", "0"));
  }
});

const remembered = sessionStorage.getItem(storageKey("mode"));
if (find(`[data-mode="${remembered}"]`) && !hidesOwn())
  setMode(/** @type {import("./drafts.js").Mode} */ (remembered));
