// The preview beside the editor. The server works from the saved draft.

import { forget, typeset } from "../js/typeset.js";
import { pause, post } from "./posting.js";
import { form } from "./saving.js";

const WORKING = 202;
const FAULTY = 422;

const [stage, viewing, faults, rehearsal] = ["stage", "viewing", "faults", "rehearsal"].map((id) =>
  document.getElementById(id),
);
let tries = [];
let latest = 0;

async function ask(request) {
  const body = new FormData(viewing);
  body.set("tries", JSON.stringify(tries));
  while (request === latest) {
    const response = await post(`${form.action}preview/`, body);
    if (response.status !== WORKING) return [response.status, await response.text()];
    await pause(250);
  }
  return [];
}

async function refresh() {
  const request = ++latest;
  stage.ariaBusy = true;
  const [status, html] = await ask(request).catch(() => []);
  if (request !== latest) return;
  faults.innerHTML = status === FAULTY ? html : "";
  rehearsal.inert = status !== 200; // the last good preview stays, dimmed
  if (status === 200) await show(html);
  else if (status === FAULTY) stage.scrollTop = 0;
  else faults.textContent = "The server sent no preview. It will try again at your next change.";
  if (request === latest) stage.ariaBusy = false;
}

async function show(html) {
  const focused = rehearsal.contains(document.activeElement) && document.activeElement.id;
  const { scrollTop } = stage;
  forget(rehearsal);
  rehearsal.innerHTML = html;
  await typeset(rehearsal);
  stage.scrollTop = scrollTop;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

rehearsal.addEventListener("submit", (event) => {
  event.preventDefault();
  const data = new FormData(event.target);
  const answer = Object.fromEntries([...data.keys()].map((key) => [key, data.getAll(key).join()]));
  tries.push([event.target.dataset.part, answer]);
  refresh();
});

viewing.addEventListener("submit", (event) => {
  event.preventDefault();
  viewing.elements.seed.value = Number(viewing.elements.seed.value) + 1;
  tries = [];
  refresh();
});
viewing.addEventListener("change", refresh);
form.addEventListener("saved", refresh);
refresh();
