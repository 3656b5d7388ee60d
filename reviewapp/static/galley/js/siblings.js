// Tells each card how many other files have its passage. One request serves them all, once the page is shown.

import { emit, find, findAll, make, on, state, toNull, urlFor } from "./dom.js";

/** @typedef {{files: number, has_more: boolean, copies: number}} Count */

/** By thread id. @type {Record<string, Count>} */
let counts = {};
let requestedKey = "";

const cards = () => findAll(".card[data-thread]");

/** @param {Count} count */
function label({ files, has_more, copies }) {
  const copied = `${copies} linked ${copies === 1 ? "copy" : "copies"}`;
  if (!files) return copied;
  const also = `Also in ${files}${has_more ? "+" : ""} other ${files === 1 ? "file" : "files"}`;
  return copies ? `${also} · ${copied}` : also;
}

function addButton(/** @type {HTMLElement} */ card) {
  const button = make("button", { className: "quiet siblings-button" });
  button.dataset.local = "";
  button.setAttribute("hx-get", urlFor("threadSiblings", card.dataset.thread));
  button.setAttribute("hx-target", "#dialog");
  card.insertBefore(button, find(":scope > form", card));
  htmx.process(button);
  return button;
}

/** A card of one line has room only for how many files have the passage.
 * @param {HTMLElement} button @param {Count} count */
function fill(button, count) {
  if (button.title === label(count)) return;
  button.textContent = button.title = label(count);
  button.dataset.short = `×${1 + (count.files || count.copies)}${count.has_more ? "+" : ""}`;
}

function show() {
  for (const card of cards()) {
    const [count, button] = [counts[card.dataset.thread], find(".siblings-button", card)];
    if (count) fill(button ?? addButton(card), count);
    else button?.remove();
  }
}

async function update() {
  show();
  const key = [state().newest, ...cards().map((card) => card.dataset.thread)].join();
  if (key === requestedKey || !cards().length) return;
  requestedKey = key;
  const url = `${urlFor("siblingCounts")}?document=${state().document ?? ""}`;
  const response = await fetch(url, { redirect: "error" }).catch(toNull);
  const answer = response?.ok && (await response.json());
  if (key !== requestedKey) return;
  if (!answer) {
    requestedKey = ""; // the next update asks again
    return;
  }
  counts = answer;
  show();
  emit("galley:cards");
}

document.addEventListener("galley:updated", update);
on("galley:done", "[data-copies]", () => {
  requestedKey = "";
});
on("change", "[data-copies] input[name=place]", ({ form }) => {
  find("button.primary", form).disabled = !find("[name=place]:checked", form);
});
update();
