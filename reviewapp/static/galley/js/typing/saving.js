// Saves suggestions as they are typed, and says in the bar what only this browser has.

import { emit, find, formBody, on, state, toast, urlFor } from "../dom.js";
import { post } from "../requests.js";
import { currentMode, draftFor, draftsIn, drawEdits } from "./drafts.js";
import { keyOf, rebase, touch, without } from "./edits.js";

/** @typedef {import("./drafts.js").Draft} Draft */

const PAUSE = 700; // in typing, after which it is saved
const LONGEST_WAIT = 5000;
const MOST_AT_ONCE = 8; // each costs the server a few parses

let timer = 0;
let unsavedSince = 0;
let failure = "";
let canDiscard = false;
let isFinishing = false;
let failures = 0;
/** @type {Promise<void> | null} */
let saving = null;

/** What to tell the server next, or null. An edit's earlier wording stays until its new one is sent.
 * @param {Draft} draft */
function nextChange(draft) {
  const add = draft.added.filter((edit) => draft.refusal(edit) === undefined).slice(0, MOST_AT_ONCE);
  const held = without(draft.added, add).filter((edit) => draft.refusal(edit) !== "");
  const remove = draft.removed.filter((edit) => !held.some((each) => touch(each, edit)));
  return add.length || remove.length ? { add, remove } : null;
}

const nextDraft = () => draftsIn("suggesting").find(nextChange);

/** @param {Draft} draft */
async function send(draft) {
  const [{ path, revision }, change] = [draft, nextChange(draft)];
  draft.isSaving = true;
  const body = formBody({ typing: JSON.stringify({ path, revision, ...change }) });
  const { text, error, isRefused } = await post(urlFor("suggest"), body);
  draft.isSaving = false;
  [failure, canDiscard] = [error, isRefused];
  if (error) return;
  /** @type {{edits: Edit[], refused: {edits: Edit[], reason: string}[]}} */
  const { edits, refused } = JSON.parse(text);
  for (const { edits: those, reason } of refused) {
    for (const edit of without(those, edits)) draft.refused.set(keyOf(edit), reason);
  }
  // Those that are gone were sent or withdrawn elsewhere. Those that are new here come with their cards.
  const gone = without(draft.saved, [...edits, ...change.remove, ...refused.flatMap((each) => each.edits)]);
  draft.edits = without(draft.edits, gone);
  const unknown = without(edits, [...draft.saved, ...change.add]);
  draft.saved = without(edits, unknown);
  // What the server kept in spite of a removal would be sent again without end.
  if (refused.length)
    draft.saved = without(
      draft.saved,
      change.remove.filter((edit) => !draft.added.some((each) => touch(each, edit))),
    );
  draft.store();
  emit("changed");
}

/** Save all that waits. It resolves once that is done, or has failed. */
export function save() {
  clearTimeout(timer);
  saving ??= (async () => {
    await null;
    unsavedSince = 0;
    failure = "";
    while (!failure && nextDraft()) {
      await send(nextDraft());
      if (unsavedSince) break; // typing goes on, and its next pause saves it
    }
    saving = null;
    failures = failure ? failures + 1 : 0;
    if (nextDraft()) saveIn(failure ? Math.min(1000 * 2 ** failures, 30_000) : PAUSE);
    drawEdits();
    showUnsaved();
  })();
  return saving;
}

function saveIn(/** @type {number} */ delay) {
  clearTimeout(timer);
  timer = setTimeout(save, delay);
}

/** @param {number} count @param {string} noun */
const countOf = (count, noun) => `${count} ${noun}${count === 1 ? " is" : "s are"}`;

/** @param {HTMLElement} row @param {Draft[]} drafts @param {string} text */
function showRow(row, drafts, text) {
  if (!row) return;
  const [message, link] = [find("p", row), find("a[data-show-typing]", row)];
  const elsewhere = drafts.find(
    ({ path, revision }) => path !== state().path || String(revision) !== state().revision,
  );
  const hidden = !drafts.length;
  const hasNoLink = !elsewhere && (hidden || !drafts.some((draft) => refusedIn(draft).length));
  if (row.hidden !== hidden || link.hidden !== hasNoLink) [row.hidden, link.hidden] = [hidden, hasNoLink];
  if (elsewhere) link.search = String(formBody({ file: elsewhere.path, revision: elsewhere.revision }));
  if (message.textContent !== text) message.textContent = text;
}

/** @param {Draft} draft */
const refusedIn = (draft) => draft.added.filter((edit) => draft.refusal(edit));

export function showUnsaved() {
  const [isWaiting, failed] = [
    nextDraft(),
    draftsIn("suggesting").filter((draft) => refusedIn(draft).length),
  ];
  const count = failed.flatMap(refusedIn).length;
  const reason =
    count && `${countOf(count, "change")} not saved. ${failed[0].refusal(refusedIn(failed[0])[0])}`;
  const hasFailed = failure && isWaiting;
  showRow(find("#unsaved-suggestions"), hasFailed ? [isWaiting] : failed, hasFailed ? failure : reason || "");
  find("#unsaved-suggestions button").hidden = Boolean(hasFailed) && !canDiscard;
  const edited = draftsIn("editing").filter((draft) => draft.edits.length);
  const edits = edited.flatMap((draft) => draft.edits).length;
  showRow(find("#unsaved-edits"), edited, `${countOf(edits, "edit")} not saved yet`);
  const next = find("#unsaved-edits [data-next-revision]");
  if (next && edits) next.textContent = String(Number(state().newest) + 1);
  const status = find("[data-saving]");
  const isSaved = draftsIn("suggesting").some((draft) => draft.saved.length) && !count;
  const text =
    currentMode() !== "suggesting" || hasFailed ? "" : isWaiting ? "Saving…" : isSaved ? "Saved" : "";
  if (status && status.textContent !== text) status.textContent = text;
}

/** Drop the edits of some drafts that the server does not have. @param {Draft[]} drafts @param {(draft: Draft) => Edit[]} which */
function discard(drafts, which) {
  for (const draft of drafts) {
    const dropped = which(draft);
    const earlier = draft.removed.filter((edit) => dropped.some((each) => touch(each, edit)));
    draft.edits = rebase(draft.edits, dropped, earlier);
    draft.store();
  }
  find("#unsaved-edits .refusal")?.remove();
  emit("galley:cards");
}

const discardEdits = () => discard(draftsIn("editing"), (draft) => draft.edits);

document.addEventListener("galley:typed", () => {
  unsavedSince ||= Date.now();
  saveIn(Date.now() - unsavedSince > LONGEST_WAIT ? 0 : PAUSE);
  showUnsaved();
});
addEventListener("online", save);
document.addEventListener("visibilitychange", () => document.hidden && save());

// What is typed goes with the review, so it is saved before that is sent.
on("htmx:confirm", "[data-finish]", async (_, event) => {
  if (isFinishing || (!saving && !nextDraft())) return;
  event.preventDefault();
  do await save();
  while (!failure && nextDraft());
  isFinishing = true;
  find("[data-finish]").click(); // saving may have replaced the button
  isFinishing = false;
});

on("click", "#unsaved-suggestions [data-show-typing]", (_, event) => {
  const refused = find("#document .refused");
  if (refused) event.preventDefault();
  refused?.scrollIntoView({ block: "center" });
});

on("click", "[data-discard-typing]", ({ dataset }) => {
  if (!confirm("Discard what is not saved?")) return;
  if (dataset.discardTyping === "editing") discardEdits();
  else discard(draftsIn("suggesting"), (draft) => (failure ? draft.added : refusedIn(draft)));
});

/** The edits that Save was pressed for. More may be typed while it is answered. @type {Map<Draft, Edit[]>} */
let revising = new Map();

on("htmx:configRequest", "#unsaved-edits", (_, { detail }) => {
  const edited = draftsIn("editing").filter((draft) => draft.edits.length);
  revising = new Map(edited.map((draft) => [draft, draft.edits]));
  const typings = edited.map(({ path, revision, edits }) => ({ path, revision, add: edits }));
  detail.formData.set("typings", JSON.stringify(typings));
});
on("galley:done", "#unsaved-edits", () => discard([...revising.keys()], (draft) => revising.get(draft)));

on("click", "[data-keep-as-suggestions]", () => {
  for (const { revision, path, edits } of draftsIn("editing")) {
    const draft = draftFor("suggesting", revision, path);
    draft.edits = rebase(draft.edits, [], edits);
    draft.store();
  }
  discardEdits();
  toast("They are unsent suggestions now.");
  find("[data-mode=suggesting]")?.click();
  save();
});

if (nextDraft()) saveIn(0);
