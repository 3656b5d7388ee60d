// Keeps typing quick on a long page. For each key, the browser reads all the editable text, and lays out and
// paints all its blocks. So the blocks are put in groups, and it skips the groups that are far from the screen.

import { findAll } from "../dom.js";

const GROUP = "block-group"; // a name of its own, so that no selector for a document's elements matches it
const GROUP_SIZE = 300; // in elements
const LONG = 5 * GROUP_SIZE;
/** Margins do not collapse between groups, so one starts only with a block that has none above it. */
const FIRST_BLOCK = ":is(p, ul, ol, dl, pre, table, blockquote):not(.figure + *)";

const sizeOf = (/** @type {Element} */ element) => element.getElementsByTagName("*").length + 1;

/** Group the children of an element, and return the groups. @param {Element} parent @returns {HTMLElement[]} */
function group(parent) {
  const groups = [];
  let [current, size] = [/** @type {HTMLElement} */ (null), 0];
  for (const node of [...parent.childNodes]) {
    if (node instanceof Element) {
      if (node.matches("div, section") && sizeOf(node) > LONG) {
        groups.push(...group(node));
        current = null;
        continue;
      }
      if (node === parent.lastElementChild) break; // which has a style of its own, as the first has
      if ((!current || size > GROUP_SIZE) && node.previousElementSibling && node.matches(FIRST_BLOCK)) {
        [current, size] = [document.createElement(GROUP), 0];
        node.before(current);
        groups.push(current);
      }
      size += sizeOf(node);
    }
    current?.append(node);
  }
  return groups;
}

/** @type {WeakSet<HTMLElement>} */
const seen = new WeakSet();

/** Group the blocks of the page, if it is long. Nothing moves on the screen. */
export function groupBlocks() {
  const [page] = findAll("#document > .prose:not(.diff)");
  if (!page || seen.has(page) || sizeOf(page) < LONG) return;
  seen.add(page);
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection();
  const isInText = [anchorNode, focusNode].every((node) => node !== page && page.contains(node));
  const groups = group(page);
  const heights = groups.map((each) => each.getBoundingClientRect().height);
  for (const [at, { style }] of groups.entries()) style.containIntrinsicBlockSize = `auto ${heights[at]}px`;
  if (isInText) getSelection().setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
}
