// Text that is typed but not submitted survives a reload or a visit to another page in this tab.

const BOXES = ".entry input:enabled";

document.addEventListener("input", ({ target }) => {
  if (target.matches(BOXES)) sessionStorage.setItem(target.id, target.value);
});

export function restoreDrafts(element) {
  for (const box of element.querySelectorAll(BOXES)) {
    box.value = sessionStorage.getItem(box.id) ?? box.value;
  }
}
