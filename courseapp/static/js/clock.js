// An exam's countdown. The server keeps the time; this shows it, and asks again every so often.

import { resume, saveAll, savingState } from "./drafts.js";
import { typeset } from "./typeset.js";

const POLL = 10_000;
const NEARLY_OVER = 300; // seconds
const SAVING = {
  saved: "All answers saved",
  saving: "Saving…",
  offline: "Not saved yet: keep this tab open",
  refused: "An answer was not saved",
};

const clock = document.querySelector(".clock");
const [face, saving, overview] = ["[role=timer]", ".saving", "a"].map((each) => clock.querySelector(each));
const corrections = document.querySelector(".corrections");
const paper = clock.dataset.variants.split(" ");
let endsAt = Date.now() + clock.dataset.seconds * 1000;
let isEnding = false;

function spell(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

function tick() {
  const seconds = Math.max(0, Math.ceil((endsAt - Date.now()) / 1000));
  face.textContent = spell(seconds);
  clock.classList.toggle("nearly-over", seconds <= NEARLY_OVER);
  if (seconds === 0 && !isEnding) {
    isEnding = true;
    saveAll().then(ask);
  }
}

/** Only the server's word ends the page, since staff may have added time. */
async function ask() {
  const reply = await fetch(clock.dataset.url, { redirect: "error", signal: AbortSignal.timeout(8000) })
    .then((response) => response.json())
    .catch(() => null);
  if (!reply) return;
  const expected = endsAt;
  endsAt = Date.now() + reply.seconds * 1000;
  isEnding = reply.seconds <= 0;
  if (!isEnding) {
    if (Math.abs(endsAt - expected) > POLL) saveAll(); // reopened: what was refused can now go in
    return showCorrections(reply.corrections);
  }
  // Text that the server never got stays on the screen, where staff can see it.
  if ((await saveAll()) === "saved") location.replace(overview.href);
}

function showCorrections(html) {
  const posted = Object.assign(document.createElement("template"), { innerHTML: html }).content.children;
  const fresh = [...posted].filter(({ id }) => !document.getElementById(id));
  if (!fresh.length) return;
  corrections.append(...fresh);
  typeset(corrections);
  const textContent = "New correction";
  clock.querySelector(".news")?.remove();
  const link = Object.assign(document.createElement("a"), { className: "news", href: `#${fresh[0].id}`, textContent });
  link.onclick = () => setTimeout(() => link.remove());
  saving.after(link);
}

function showSaving() {
  const state = savingState();
  if (saving.dataset.state !== state) saving.textContent = SAVING[(saving.dataset.state = state)];
}

document.querySelector(".hand-in")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const state = await saveAll();
  if (state === "offline") return;
  if (state === "saved" || confirm("One of your answers was not saved. Hand in without it?")) event.target.submit();
});

document.addEventListener("drafts:change", showSaving);
document.addEventListener("visibilitychange", () => (document.hidden ? saveAll() : ask()));
addEventListener("online", ask);
resume((url) => paper.includes(url.match(/\/work\/(\d+)\//)[1]));
showSaving();
tick();
setInterval(tick, 250);
setInterval(ask, POLL);
