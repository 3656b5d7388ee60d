// The selection as positions in the source, which stay true when the page's nodes are replaced.

import { find } from "./dom.js";
import {
  blockOf,
  countPoints,
  countUnits,
  elementOf,
  INSERTION,
  isLinear,
  pieceOf,
  runAround,
  sourceMaps,
  textBefore,
  textNodes,
} from "./source-map.js";

/** An offset in the source, and how many of the letters that this person typed there come before it.
 * @typedef {{at: number, index: number}} Position */
/** @typedef {[Node, number]} Point */

/** The text that this person has typed, by its offset. @type {Map<number, HTMLElement>} */
export const ownInsertions = new Map();

/** @param {Position} a @param {Position} b */
export const compare = (a, b) => a.at - b.at || a.index - b.index;

/** The run that shows an offset. Of two, it is the earlier. @param {number} at */
export const runAt = (at) => sourceMaps().now.runsTouching(at, at)[0];

/** @param {HTMLElement} insertion */
const typedNodes = (insertion) => textNodes(insertion, ".holder");

/** Return a point's position, or null if its block shows no source. `lean` takes the nearest on one side.
 * @param {Node} node @param {number} offset @param {-1 | 0 | 1} [lean] @returns {Position | null} */
export function positionOf(node, offset, lean = 0) {
  const inserted = elementOf(node).closest(INSERTION);
  const at = inserted ? Number(inserted.dataset.at) : offsetOf(node, offset, lean);
  if (at === null) return null;
  const own = ownInsertions.get(at);
  return { at, index: own ? countPoints(textBefore(typedNodes(own), node, offset)) : 0 };
}

/** @param {Node} node @param {number} offset @param {number} lean */
function offsetOf(node, offset, lean) {
  const map = sourceMaps().now;
  const run = runAround(node);
  if (run && map.inPage[run.index] === run) {
    const before = textBefore(textNodes(run.element), node, offset);
    const next = map.inPage[run.index + 1];
    // After a line of code, the caret is on the next line, and so past that line's indentation.
    if (before === run.text && before.endsWith("\n") && next && blockOf(next.element) === blockOf(node))
      return next.start;
    if (isLinear(run)) return run.start + countPoints(before);
    return before.length * 2 > run.text.length ? run.end : run.start;
  }
  const [before, after] = map.runsBeside(node, offset);
  if (before && blockOf(before.element) === blockOf(node)) return before.end;
  if (after && blockOf(after.element) === blockOf(node)) return after.start;
  return lean ? ((lean < 0 ? before?.end : after?.start) ?? null) : null;
}

/** @param {Text[]} nodes @param {number} units @returns {[Text, number]} */
export function pointIn(nodes, units) {
  let left = units;
  for (const node of nodes) {
    if (left <= node.length) return [node, left];
    left -= node.length;
  }
  return [nodes.at(-1), nodes.at(-1).length];
}

/** @param {Position} position @returns {Point | null} */
function pointOf({ at, index }) {
  const own = ownInsertions.get(at);
  if (own) {
    const nodes = typedNodes(own);
    const text = nodes.map((node) => node.data).join("");
    const units = countUnits(text, index);
    const all = textNodes(own, ":not(*)");
    const [node, offset] = pointIn(nodes, units);
    // A point at the end of a line break would be drawn on the line before.
    const next = text[units - 1] === "\n" && offset === node.length && all[all.indexOf(node) + 1];
    return next ? [next, next.parentElement.matches(".holder") ? 1 : 0] : [node, offset];
  }
  const touching = sourceMaps().now.runsTouching(at, at);
  const run =
    touching.find((each) => each.text && !(each.end === at && each.text.endsWith("\n"))) ?? touching[0];
  if (!run) return null;
  if (run.text) return pointIn(textNodes(run.element), pieceOf(run, run.start, at).to);
  const siblings = [...run.element.parentNode.childNodes];
  return [run.element.parentNode, siblings.indexOf(run.element) + Number(at > run.start)];
}

/** @param {AbstractRange} range @returns {[Position, Position] | null} */
export function positionsOf({ startContainer, startOffset, endContainer, endOffset, collapsed }) {
  const from = positionOf(startContainer, startOffset, collapsed ? 0 : 1);
  const to = collapsed ? from : positionOf(endContainer, endOffset, -1);
  return from && to && [from, to];
}

/** The selection's ends in the page's order, if it is in the document's text. */
export function selected() {
  const selection = getSelection();
  const range = selection.rangeCount ? selection.getRangeAt(0) : null;
  return range && find("#document").contains(range.commonAncestorContainer) ? positionsOf(range) : null;
}

/** @param {Position} anchor @param {Position} focus */
export function select(anchor, focus = anchor) {
  const [first, last] = [pointOf(anchor), pointOf(focus)];
  if (first && last) getSelection().setBaseAndExtent(...first, ...last);
}

/** Note the selection, and return a function that puts it back if its nodes have been replaced. */
export function holdSelection() {
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection();
  const root = find("#document");
  const isHere = root.contains(anchorNode) && root.contains(focusNode);
  const [anchor, focus] = isHere
    ? [positionOf(anchorNode, anchorOffset), positionOf(focusNode, focusOffset)]
    : [];
  return () => {
    if (anchor && focus && !(anchorNode.isConnected && focusNode.isConnected)) select(anchor, focus);
  };
}
