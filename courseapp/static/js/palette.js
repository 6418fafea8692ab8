// The keys beside a formula box.

function insert(box, { before, after }) {
  const { selectionStart: start, selectionEnd: end } = box;
  const wrapped = after ? box.value.slice(start, end) : "";
  // "n" and then the key for log must not run together into "nlog".
  const gap = /\w$/.test(box.value.slice(0, start)) && /^[a-z\d]/i.test(before) ? " " : "";
  box.setRangeText(gap + before + wrapped + after, start, end, "end");
  if (!wrapped) box.selectionEnd = box.selectionStart -= after.length;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

const keyOf = (event) => event.target.closest(".palette button");

// The box keeps the focus, so a phone's keyboard stays up.
document.addEventListener("mousedown", (event) => keyOf(event) && event.preventDefault());

document.addEventListener("click", (event) => {
  const key = keyOf(event);
  if (key) insert(key.closest(".entry").querySelector("input"), key.dataset);
});

// The palette is one stop for Tab, and the arrows move within it.
document.addEventListener("keydown", (event) => {
  const key = keyOf(event);
  const next = { ArrowLeft: key?.previousElementSibling, ArrowRight: key?.nextElementSibling };
  next[event.key]?.focus();
});
