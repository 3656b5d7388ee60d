// Shows the text that a suggestion inserts, in the styles that it would have.

import { make } from "./dom.js";
import { blockOf, elementOf } from "./source-map.js";

/** As in `rules.document.Style`. */
export const [CODE, ITALIC, BOLD, LINK] = [1, 2, 4, 16];
const OTHER = 8; // which cannot be typed

/** @type {[number, string, keyof Tags][]} */
const STYLES = [
  [CODE, ":is(code, kbd, samp, tt):not(pre *)", "code"],
  [ITALIC, "em, i", "em"],
  [BOLD, "strong, b", "strong"],
  [LINK, "a", "a"],
  [OTHER, "sup, sub, s, del, abbr", "span"],
];

/** @param {Element} element */
const ownStyle = (element) => STYLES.find(([, selector]) => element.matches(selector))?.[0] ?? 0;

/** The styles that a node has from the inline elements round it. @param {Node} node */
export function styleOf(node, known = CODE | ITALIC | BOLD | LINK) {
  const block = blockOf(node);
  let style = 0;
  for (let each = elementOf(node); each !== block; each = each.parentElement) style |= ownStyle(each);
  return style & known;
}

/** Put an element before or after a run, outside any markup that ends there and that the pieces lack.
 * @param {HTMLElement} added @param {HTMLElement} run @param {boolean} isAfter @param {TypedPiece[]} pieces */
export function placeAtEdge(added, run, isAfter, pieces) {
  const wanted = pieces.reduce((shared, { style }) => shared & style, pieces.length ? -1 : 0);
  const beyond = (/** @type {ChildNode} */ node) => (isAfter ? node.nextSibling : node.previousSibling);
  const isAdded = (/** @type {Node} */ node) => node instanceof Element && node.matches(".suggested");
  /** @type {ChildNode} */
  let edge = run;
  for (;;) {
    while (isAfter && isAdded(beyond(edge)) && !elementOf(beyond(edge)).matches("img")) edge = beyond(edge);
    if (beyond(edge) || !(styleOf(edge.parentElement, -1) & ~wanted)) break;
    edge = edge.parentElement;
  }
  if (isAfter) edge.after(added);
  else edge.before(added);
}

/** The list items that hold an element directly, the outermost first. @param {Element} element @returns {Element[]} */
export function itemsAround(element) {
  const item = element.parentElement.closest("li, blockquote, td, th, dd, div, section");
  return item?.matches("li") ? [...itemsAround(item), item] : [];
}

/** Start the paragraph that a second Enter puts after a list. @param {HTMLElement} insertion */
function leaveList(insertion) {
  const paragraph = make("span", { className: "after-list" });
  paragraph.style.setProperty("--depth", String(itemsAround(insertion).length));
  return insertion.appendChild(paragraph);
}

/** Fill an element, which is in its place, with typed pieces. @param {HTMLElement} element @param {TypedPiece[]} pieces */
export function insertionFor(element, pieces) {
  const [around, isCode] = [styleOf(element), element.closest("pre")];
  let into = element;
  for (const { text, style, link } of pieces) {
    for (const part of isCode ? [text] : text.split(/(\n)/).filter(Boolean)) {
      if (part === "\n" && element.lastElementChild?.matches(".break")) into = leaveList(element);
      /** @type {HTMLElement} */
      let node = make("span", { className: part === "\n" && !isCode ? "break" : "" }, part);
      for (const [bit, , tag] of part === "\n" ? [] : STYLES) {
        if (style & bit & ~around) node = make(tag, link && bit === LINK ? { title: link } : {}, node);
        else if (around & bit & ~style) node.classList.add(`not-${tag}`);
      }
      into.append(node);
    }
  }
  // An empty last line has no place for the caret without this.
  if (pieces.at(-1).text.endsWith("\n")) into.append(make("span", { className: "holder" }, "\u200b"));
  return element;
}
