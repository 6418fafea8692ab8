// Reloads the page when the background process has finished, unless a form is in use.

const POLL_MILLISECONDS = 1500;

async function isBusy() {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return true;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return Boolean(page.querySelector("[data-busy]"));
}

async function watch(notice) {
  do await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  while (await isBusy());
  if (document.querySelector("details[open] form, .card form")) notice.firstChild.data = "Done. ";
  else location.reload();
}

const notice = document.querySelector("[data-busy]");
if (notice) watch(notice);
