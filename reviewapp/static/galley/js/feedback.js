// On the page of one's own feedback, deciding on a thread moves on to the next that waits.

import { goTo } from "./cards.js";
import { find, findAll, on } from "./dom.js";

const waiting = () => findAll(".feedback .card.waiting");

export function startFeedback() {
  if (!find(".feedback")) return;
  find("#tabs").scrollLeft = find("#tabs").scrollWidth; // on a phone, its tab is out of sight
  const [first] = waiting();
  if (first && !location.hash) goTo(first.id);
}

// On the click and not on its answer, so that a quick second key does not fall on the same thread.
on("click", "[data-decides]", (button) => {
  const card = button.closest(".card");
  const next = waiting().find(
    (other) => card.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  if (next) goTo(next.id);
});
