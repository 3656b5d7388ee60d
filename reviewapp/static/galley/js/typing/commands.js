// What typing does: inserting, deleting, styling, undoing. Each changes the edits, and puts the caret back.

import { compare, runAt, select } from "../caret.js";
import { find } from "../dom.js";
import { CODE, itemsAround, LINK } from "../insertions.js";
import { elementOf, sourceMaps } from "../source-map.js";
import { currentEdits, setEdits } from "./drafts.js";
import {
  characters,
  isNextTo,
  lettersBetween,
  lettersFrom,
  original,
  rebase,
  replace,
  without,
} from "./edits.js";

/** @typedef {import("./edits.js").Letter} Letter */
/** @typedef {import("../caret.js").Position} Position */
/** @typedef {[Position, Position]} Selected */
/** @typedef {{before: Edit[], after: Edit[], from: Selected, to: Selected, kind: string}} Step */

const LAST_WORD = /(?:[\p{L}\p{N}\p{M}_'’]+|[^\p{L}\p{N}\s]+)?[^\S\n]*$/u;
const FIRST_WORD = /^[^\S\n]*(?:[\p{L}\p{N}\p{M}_'’]+|[^\p{L}\p{N}\s]+)?/u;
const graphemes = new Intl.Segmenter();

/** @type {{done: Step[], undone: Step[], page?: string}} */
let history = { done: [], undone: [] };
/** A style that was switched with nothing selected, for what is typed there next. @type {{at: Position, style: number}} */
let chosen = null;

export function forgetHistory() {
  history = { done: [], undone: [], page: sourceMaps().key };
}

/** @param {Edit[]} edits @param {Selected} selection */
function show(edits, selection) {
  setEdits(edits);
  select(...selection);
  if (!compare(...selection)) revealCaret();
}

function revealCaret() {
  const range = getSelection().getRangeAt(0);
  const { top, bottom, left, height } = range.getBoundingClientRect();
  if (!height) return;
  const [ceiling, floor] = [110, visualViewport.height - 90];
  scrollBy(0, Math.min(top - ceiling, 0) || Math.max(bottom - floor, 0));
  const wide = elementOf(range.endContainer).closest("pre, table");
  const box = wide?.getBoundingClientRect();
  wide?.scrollBy(Math.min(left - box.left - 24, 0) || Math.max(left - box.right + 24, 0), 0);
}

/** Make a change. One of the same `kind` that goes on from the last is undone with it.
 * @param {Edit[]} after @param {Selected} from @param {Selected} to */
function commit(after, from, to, kind = "") {
  if (history.page !== sourceMaps().key) forgetHistory();
  const [before, last] = [currentEdits(), history.done.at(-1)];
  const goesOn = kind && last?.kind === kind && !compare(...from) && !compare(last.to[1], from[0]);
  if (goesOn) Object.assign(last, { after: rebase(last.after, before, after), to });
  else history.done.push({ before, after, from, to, kind });
  history.undone = [];
  chosen = null;
  show(after, to);
}

/** Undo a step, or with `isRedo` make it again. One whose suggestions have been sent since is passed over. */
export function undo(isRedo = false) {
  const [steps, others] = isRedo ? [history.undone, history.done] : [history.done, history.undone];
  while (steps.length && history.page === sourceMaps().key) {
    const step = steps.pop();
    const [now, then] = isRedo ? [step.before, step.after] : [step.after, step.before];
    if (without(without(now, then), currentEdits()).length) continue;
    others.push({ ...step, kind: "" });
    return show(rebase(currentEdits(), now, then), isRedo ? step.to : step.from);
  }
}

/** Split letters at those that an edit may not hold. @param {Letter[]} letters @param {string[]} kinds */
function stretches(letters, kinds) {
  /** @type {Letter[][]} */
  const found = [[]];
  for (const letter of letters) {
    if (kinds.includes(letter.kind)) found.push([]);
    else found.at(-1).push(letter);
  }
  return found.filter((stretch) => stretch.length);
}

/** The letters on one side of a position, nearest first, as far as the end of the block.
 * @param {Position} position @param {1 | -1} step */
function beside(position, step, most = 1) {
  const letters = [];
  for (const letter of lettersFrom(currentEdits(), position, step)) {
    const isEdge = ["break", "wall", "object"].includes(letter.kind);
    if (!isEdge || !letters.length) letters.push(letter);
    if (isEdge || letters.length >= most) break;
  }
  return letters;
}

const isText = (/** @type {Letter} */ letter) => letter && (!letter.kind || letter.kind === "typed");

/** The style in which text is typed at a position: that of what it replaces, or else follows.
 * @param {Position} position @param {Letter[]} replaced @param {string} text */
function styleFor(position, replaced, text) {
  const struck = currentEdits().find(
    (edit) => !edit.pieces.length && isNextTo(edit.end, position.at) && isNextTo(position.at, edit.start),
  );
  const [[before], [after]] = [beside(position, -1), beside(position, 1)];
  const gone = replaced[0] ?? (struck && original(struck)[0]);
  let { style, link } = [gone, before, after].find(isText) ?? { style: 0, link: "" };
  if (!isText(gone)) {
    // A link does not grow at its ends, nor code by what ends a word.
    const isOwn = isText(before) && before.kind === "typed" && before.text !== "\n";
    const isWithin = (/** @type {number} */ bit) =>
      [before, after].every((each) => isText(each) && each.style & bit);
    if (!isWithin(LINK) && !(isOwn && !link)) style &= ~LINK;
    if (!isWithin(CODE) && !isOwn && !(isText(before) && /^[\p{L}\p{N}_]/u.test(text))) style &= ~CODE;
  }
  if (chosen && !compare(chosen.at, position)) style = chosen.style;
  return { style, link: style & LINK ? link : "" };
}

/** Delete letters, and type others in place of the first of them.
 * @param {Letter[]} letters @param {Position} position where to type if there are none @param {TypedPiece[]} typed */
function exchange(letters, position, typed) {
  const [first, ...others] = stretches(letters, ["wall"]);
  let edits = currentEdits();
  for (const each of others.reverse()) edits = replace(edits, each[0].from, each.at(-1).to, []).edits;
  return replace(edits, first?.[0].from ?? position, first?.at(-1).to ?? position, typed);
}

/** Whether a second Enter at a position would start a paragraph after its list. @param {Position} position */
function mayLeaveList(position) {
  const run = runAt(position.at);
  const [item] = itemsAround(run.element);
  const typed = currentEdits().find(({ end }) => end === position.at)?.pieces ?? [];
  const [next] = beside(position, 1);
  const isAtEnd = !isText(next) && !item?.contains(sourceMaps().now.inPage[run.index + 1]?.element);
  return (
    item &&
    isAtEnd &&
    !typed
      .map(({ text }) => text)
      .join("")
      .includes("\n\n")
  );
}

/** Type text, or paste styled pieces, over the selection. @param {Selected} selection @param {string | TypedPiece[]} typed */
export function insert(selection, typed) {
  const letters = lettersBetween(currentEdits(), ...selection);
  if (letters.length > 1 && letters.at(-1).kind === "break") letters.pop(); // a triple click takes it along
  const position = letters.length ? selection[0] : selection[1];
  const isCode = runAt(position.at).element.closest("pre");
  const pieces = typeof typed === "string" ? [{ text: typed, ...styleFor(position, letters, typed) }] : typed;
  const plain = characters(pieces).map((each) =>
    isCode || each.text === "\n" ? { ...each, style: 0, link: "" } : each,
  );
  // No format has an empty paragraph.
  const previous = (/** @type {number} */ at) => (plain[at - 1] ?? beside(position, -1)[0])?.text ?? "\n";
  const opensBlock = (/** @type {number} */ at) =>
    (at ? previous(at) : beside(position, -1)[0]?.kind === "typed" && previous(0)) === "\n";
  const keepsAll = isCode || (typed === "\n" && !letters.length && mayLeaveList(position));
  const kept = plain.filter(({ text }, at) => keepsAll || text !== "\n" || !opensBlock(at));
  const { edits, last } = exchange(letters, position, kept);
  const isKey = typeof typed === "string" && [...typed].length === 1 && typed !== "\n";
  const startsWord = isKey && /\S/.test(typed) && /\s/.test(previous(0));
  if (startsWord && history.done.length) history.done.at(-1).kind = "";
  commit(edits, selection, [last, last], isKey ? "insert" : "");
}

/** The letters that Backspace (-1) or Delete (1) takes. @param {Position} position @param {1 | -1} step @param {string} unit */
function lettersToDelete(position, step, unit) {
  const near = beside(position, step, unit === "line" ? 1000 : 80);
  const text = (step < 0 ? near.toReversed() : near).map((letter) => letter.text).join("");
  const parts =
    unit === "word"
      ? (step < 0 ? LAST_WORD : FIRST_WORD).exec(text)
      : unit === "line"
        ? text.split("\n")
        : [...graphemes.segment(text)].map(({ segment }) => segment);
  const taken = parts.at(Math.min(step, 0));
  let left = taken?.length || 1;
  const letters = near.filter((letter) => {
    left -= letter.text.length || 1;
    return left + (letter.text.length || 1) > 0;
  });
  return step < 0 ? letters.reverse() : letters;
}

/** Delete the selection, or else a "character", a "word" or a "line" beside the caret.
 * @param {Selected} selection @param {1 | -1} step */
export function remove(selection, step, unit = "character") {
  const isCaret = !compare(...selection);
  const letters = isCaret
    ? lettersToDelete(selection[0], step, unit)
    : lettersBetween(currentEdits(), ...selection);
  if (letters.every(({ kind }) => kind === "wall")) return select(step < 0 ? selection[0] : selection[1]);
  const { edits, last, edit } = exchange(letters, selection[0], []);
  const caret = step < 0 && isCaret && !last.index ? { at: Math.min(edit.start, last.at), index: 0 } : last;
  commit(edits, selection, [caret, caret], isCaret ? `delete ${step}` : "");
  const words = letters.map(({ text }) => text).join("");
  find("[data-announce]").textContent =
    `Deleted ${words.trim().slice(0, 200) || (words === "\n" ? "a break" : "a space")}`;
}

/** Whether the selected text, or what would be typed, has a style. @param {Selected} selection @param {number} bit */
export function hasStyle(selection, bit) {
  const letters = lettersBetween(currentEdits(), ...selection).filter(
    (each) => isText(each) && each.text.trim(),
  );
  return (letters.length ? letters : [styleFor(selection[0], [], "a")]).every(({ style }) => style & bit);
}

/** Give the selection a style, or take it away. @param {Selected} selection @param {number} bit @param {boolean} isOn */
export function restyle(selection, bit, isOn, address = "") {
  const styled = (/** @type {number} */ style) => (isOn ? style | bit : style & ~bit);
  if (!compare(...selection)) {
    chosen = { at: selection[0], style: styled(styleFor(selection[0], [], "a").style) };
    return;
  }
  const letters = lettersBetween(currentEdits(), ...selection);
  let edits = currentEdits();
  /** @type {Position[]} */
  const ends = [];
  for (const stretch of stretches(letters, ["wall", "break", "object"]).reverse()) {
    const words = stretch.slice(
      stretch.findIndex(({ text }) => text.trim()),
      stretch.findLastIndex(({ text }) => text.trim()) + 1,
    );
    if (!words.length || runAt(words[0].from.at).element.closest("pre")) continue;
    const typed = words.map(({ text, style, link }) => ({
      text,
      style: text === "\n" ? style : styled(style),
      link: bit === LINK ? address : link,
    }));
    const result = replace(edits, words[0].from, words.at(-1).to, characters(typed));
    edits = result.edits;
    ends.unshift(result.first, result.last);
  }
  if (ends.length) commit(edits, selection, [ends[0], ends.at(-1)]);
}
