// Tells each card how many other files have its passage. One request serves them all, once the page is shown.

import { emit, find, findAll, make, on, state } from "./dom.js";

let tallies = {};
let askedFor = "";

const cards = () => findAll(".card[data-thread]");

function label({ files, has_more, copies }) {
  const copied = `${copies} linked ${copies === 1 ? "copy" : "copies"}`;
  if (!files) return copied;
  const also = `Also in ${files}${has_more ? "+" : ""} other ${files === 1 ? "file" : "files"}`;
  return copies ? `${also} · ${copied}` : also;
}

function addButton(card) {
  const button = make("button", { className: "quiet also" });
  button.dataset.local = "";
  button.setAttribute("hx-get", `${state().base}threads/${card.dataset.thread}/siblings`);
  button.setAttribute("hx-target", "#dialog");
  card.insertBefore(button, find(":scope > form", card));
  htmx.process(button);
  return button;
}

function show() {
  for (const card of cards()) {
    const [tally, button] = [tallies[card.dataset.thread], find(".also", card)];
    if (tally) (button ?? addButton(card)).textContent = label(tally);
    else button?.remove();
  }
}

async function update() {
  show();
  const question = [state().newest, ...cards().map((card) => card.dataset.thread)].join();
  if (question === askedFor || !cards().length) return;
  askedFor = question;
  const url = `${state().base}siblings?document=${state().document ?? ""}`;
  const response = await fetch(url, { redirect: "error" }).catch(() => null);
  const answer = response?.ok && (await response.json());
  if (question !== askedFor) return;
  if (!answer) {
    askedFor = ""; // the next update asks again
    return;
  }
  tallies = answer;
  show();
  emit("galley:cards");
}

document.addEventListener("galley:updated", update);
on("galley:done", "[data-copies]", () => {
  askedFor = "";
});
on("change", "[data-copies] [name=place]", ({ form }) => {
  find("button.primary", form).disabled = !find("[name=place]:checked", form);
});
update();
