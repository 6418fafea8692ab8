// The Copy button beside a link that is to be handed out.

for (const box of document.querySelectorAll(".handout")) {
  const [input, button] = box.children;
  input.addEventListener("focus", () => input.select());
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(input.value);
    button.textContent = "Copied";
  });
}
