/** Typesets each `.math` inside the element that is not typeset yet. */
export async function typeset(element) {
  await MathJax.startup.promise;
  const pending = element.querySelectorAll(".math:not(:has(mjx-container))");
  if (pending.length) await MathJax.typesetPromise([...pending]);
}

/** Lets MathJax forget the formulas of an element that is about to be replaced. */
export function forget(element) {
  MathJax.typesetClear?.([element]);
}
