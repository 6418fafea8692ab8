// MathJax reads this global as it loads.
window.MathJax = {
  loader: {
    load: ["ui/safe"],
    paths: { fonts: "[mathjax]/fonts" }, // the default is another host
  },
  output: { displayOverflow: "linebreak" },
  options: {
    renderActions: { makeScrollersFocusable: [200, makeScrollersFocusable, ""] },
    // Only what the server marks is typeset, so a student's text stays text.
    ignoreHtmlClass: "no-math",
    processHtmlClass: "math",
    safeOptions: { allow: { URLs: "none", classes: "none", cssIDs: "none", styles: "none" } },
    // Screen readers get MathML. MathJax's own speech is large and slow; its menu turns it on.
    menuOptions: {
      settings: { enrich: false, speech: false, braille: false, assistiveMml: true, inTabOrder: false },
    },
  },
};

/** A formula too wide to break scrolls by itself, and the keyboard must be able to scroll it. */
function makeScrollersFocusable() {
  requestAnimationFrame(() => {
    const boxes = [...document.querySelectorAll(".math.display, :is(.key, .feedback) > p")];
    for (const box of boxes.filter((box) => box.scrollWidth > box.clientWidth)) box.tabIndex = 0;
  });
}
