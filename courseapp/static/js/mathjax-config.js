// MathJax reads this global as it loads.
window.MathJax = {
  loader: {
    load: ["ui/safe"],
    paths: { fonts: "[mathjax]/fonts" }, // the default is another host
  },
  output: { displayOverflow: "linebreak" },
  options: {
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
