// The staff pages of an assignment: a search box for a long list, and a list that stays current.

const REFRESH = 10_000;

const search = document.querySelector("[data-filters]");
const live = () => document.querySelectorAll("[data-live]");

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of document.querySelectorAll(search.dataset.filters)) {
    const text = row.textContent.toLowerCase();
    // What is ticked stays in view, since the buttons act on it.
    row.hidden = !row.querySelector(":checked") && !words.every((word) => text.includes(word));
  }
}

async function refresh() {
  const response = await fetch(location.pathname, { redirect: "error" }).catch(() => null);
  if (!response?.ok) return; // the page's "As of" shows that it is behind
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const ticked = [...document.querySelectorAll("[data-live] :checked")].map(({ id }) => id);
  const focused = document.activeElement.id;
  for (const part of live()) part.replaceChildren(...page.getElementById(part.id).childNodes);
  for (const id of ticked) document.getElementById(id)?.click();
  document.getElementById(focused)?.focus({ preventScroll: true });
  filter();
}

search?.addEventListener("input", filter);
search?.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
document.querySelector("[data-ticks]")?.addEventListener("change", ({ target }) => {
  for (const box of document.querySelectorAll(target.dataset.ticks)) box.checked = target.checked;
});
if (live().length) setInterval(() => document.hidden || refresh(), REFRESH);
