// Follows a self-test, and shows its outcome when it ends.

async function follow() {
  const response = await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const progress = page.querySelector("progress");
    if (!progress) return location.replace(response.url);
    document.querySelector("progress").value = progress.value;
  }
  setTimeout(follow, 400);
}
follow();
