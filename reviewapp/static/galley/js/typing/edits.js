// The page as a row of letters, given someone's edits, and the edits that result from replacing some of them.
// Edits are in order and never touch: those that come to touch are joined.

import { compare, runAt } from "../caret.js";
import { styleOf } from "../insertions.js";
import { blockOf, isLinear, sourceMaps } from "../source-map.js";

/** @typedef {import("../caret.js").Position} Position */
/** @typedef {import("../source-map.js").Run} Run */
/** A character, a "break" between blocks, an "object" such as an image, or a "wall" that no edit may cross.
 * @typedef {TypedPiece & {from: Position, to: Position, kind?: "typed" | "break" | "object" | "wall",
 *   element?: HTMLElement}} Letter */

/** Text is never joined across the edge of one of these. */
const ENCLOSURES = "pre, td, th, dt, dd, summary, caption, figcaption, div, section, [class$=-title]";

/** @param {Edit} edit */
export const keyOf = ({ start, end, pieces }) =>
  JSON.stringify([start, end, pieces.map(({ text, style, link }) => [text, style, link])]);

/** @param {Edit[]} edits @param {Edit[]} others */
export function without(edits, others) {
  const keys = new Set(others.map(keyOf));
  return edits.filter((edit) => !keys.has(keyOf(edit)));
}

/** @param {Span} a @param {Span} b */
export const touch = (a, b) => a.start <= b.end && b.start <= a.end;

/** Make the change that led from `before` to `after` in a third list.
 * @param {Edit[]} edits @param {Edit[]} before @param {Edit[]} after */
export function rebase(edits, before, after) {
  const added = without(after, before);
  const kept = without(edits, without(before, after)).filter(
    (edit) => !added.some((each) => touch(each, edit)),
  );
  return [...kept, ...added].sort((a, b) => a.start - b.start);
}

/** @param {TypedPiece[]} pieces @returns {TypedPiece[]} */
export const characters = (pieces) =>
  pieces.flatMap(({ text, style, link }) => [...text].map((character) => ({ text: character, style, link })));

/** @param {TypedPiece[]} letters */
export function joined(letters) {
  /** @type {TypedPiece[]} */
  const pieces = [];
  for (const { text, style, link } of letters) {
    const last = pieces.at(-1);
    if (last?.style === style && last.link === link) last.text += text;
    else if (text) pieces.push({ text, style, link });
  }
  return pieces;
}

/** What follows a run's text before the next run's: nothing, a break or a wall. @param {Run} run */
function boundaryAfter(run) {
  const next = sourceMaps().now.inPage[run.index + 1];
  if (!next) return null;
  const [here, there] = [run.element, next.element];
  const isOpen =
    next.rank === run.rank + 1 &&
    next.start - run.end < 1e6 && // else it is in another file
    here.closest(ENCLOSURES) === there.closest(ENCLOSURES) &&
    here.checkVisibility() === there.checkVisibility();
  if (isOpen && blockOf(here) === blockOf(there)) return null;
  return {
    kind: /** @type {"break" | "wall"} */ (isOpen ? "break" : "wall"),
    start: run.end,
    end: next.start,
  };
}

/** The letters of a run and of what follows it, with the edits made. @param {Run} run @param {Edit[]} edits */
function lettersOf(run, edits) {
  const { element } = run;
  const [style, boundary, isCode] = [styleOf(element), boundaryAfter(run), element.closest("pre, .plain")];
  const near = edits.filter((edit) => touch(edit, { start: run.start, end: boundary?.end ?? run.end }));
  const typedAt = (/** @type {number} */ at) =>
    characters(near.find((edit) => edit.end === at)?.pieces ?? []);
  /** @type {Letter[]} */
  const letters = [];
  const addTyped = (/** @type {number} */ at) => {
    const typed = typedAt(at);
    for (const [index, letter] of typed.length && runAt(at) === run ? typed.entries() : [])
      letters.push({ ...letter, kind: "typed", from: { at, index }, to: { at, index: index + 1 } });
  };
  /** @param {string} text @param {number} start @param {number} end @param {Letter["kind"]} [kind] */
  const add = (text, start, end, kind) => {
    if (kind !== "wall" && near.some((edit) => edit.start < end && start < edit.end)) return;
    const [from, to] = [
      { at: start, index: typedAt(start).length },
      { at: end, index: 0 },
    ];
    letters.push({ text, style, link: "", kind, from, to, element });
  };
  const isObject = element.matches("img") || element.closest("sup a");
  let at = run.start;
  for (const text of isLinear(run) && !isObject ? run.text : [run.text]) {
    const end = text === run.text ? run.end : at + 1;
    addTyped(at);
    const endsCode = isCode && text === "\n" && end === run.end && boundary?.kind === "wall";
    if (!endsCode) add(text === "\n" && !isCode ? " " : text, at, end, isObject ? "object" : undefined);
    at = end;
  }
  addTyped(run.end);
  if (boundary) add("\n", boundary.start, boundary.end, boundary.kind);
  return letters;
}

/** Yield the letters from a position onwards, or with -1 backwards.
 * @param {Edit[]} edits @param {Position} position @param {1 | -1} step @returns {Generator<Letter>} */
export function* lettersFrom(edits, position, step) {
  const [runs, first] = [sourceMaps().now.inPage, runAt(position.at)];
  for (let index = first?.index; runs[index]; index += step) {
    const letters = lettersOf(runs[index], edits).filter(
      ({ from }) => index !== first.index || compare(from, position) >= 0 === step > 0,
    );
    yield* step > 0 ? letters : letters.reverse();
  }
}

/** @param {Edit[]} edits @param {Position} from @param {Position} to */
export function lettersBetween(edits, from, to) {
  const [runs, first, last] = [sourceMaps().now.inPage, runAt(from.at), runAt(to.at)];
  if (!first || !last || !compare(from, to)) return [];
  return runs
    .slice(first.index, last.index + 1)
    .flatMap((run) =>
      lettersOf(run, edits).filter(
        (letter) =>
          (run !== first || compare(letter.from, from) >= 0) &&
          (run !== last || compare(letter.from, to) < 0),
      ),
    );
}

/** What a span shows with no edits. @param {Span} span */
export const original = ({ start, end }) =>
  lettersBetween([], { at: start, index: 0 }, { at: end, index: 0 });

/** Whether only markup lies between two offsets, or they are not in that order. @param {number} a @param {number} b */
export function isNextTo(a, b) {
  if (a >= b) return true;
  const [before, after] = [sourceMaps().now.runsTouching(a, a).at(-1), runAt(b)];
  return (
    before?.end === a && after?.start === b && after.index === before.index + 1 && !boundaryAfter(before)
  );
}

/** Put letters in place of those between two positions, which no wall may separate.
 * @param {Edit[]} edits @param {Position} from @param {Position} to @param {TypedPiece[]} letters
 * @returns {{edits: Edit[], first: Position, last: Position, edit: Edit}} `first` and `last` are round the letters. */
export function replace(edits, from, to, letters) {
  const touched = edits.filter((edit) => isNextTo(edit.end, from.at) && isNextTo(to.at, edit.start));
  const typed = touched.flatMap(({ end, pieces }) =>
    characters(pieces).map((letter, index) => ({ letter, position: { at: end, index } })),
  );
  const before = typed.filter(({ position }) => compare(position, from) < 0).map(({ letter }) => letter);
  const after = typed.filter(({ position }) => compare(position, to) >= 0).map(({ letter }) => letter);
  const start = Math.min(from.at, ...touched.map((edit) => edit.start));
  const end = Math.max(to.at, ...touched.map((edit) => edit.end));
  const edit = { start, end, pieces: joined([...before, ...letters, ...after]) };
  const others = edits.filter((each) => !touched.includes(each));
  const old = original(edit);
  const isSame =
    keyOf({ start, end, pieces: joined(old) }) === keyOf(edit) && old.every(({ kind }) => kind !== "object");
  /** @param {number} index */
  const position = (index) => {
    if (!isSame) return { at: end, index };
    let count = 0;
    const passed = old.filter(({ text }) => {
      count += [...text].length;
      return count <= index;
    });
    return passed.at(-1)?.to ?? { at: start, index: 0 };
  };
  return {
    edits: isSame ? others : [...others, edit].sort((a, b) => a.start - b.start),
    first: position(before.length),
    last: position(before.length + letters.length),
    edit,
  };
}
