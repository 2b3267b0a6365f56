// Looks up several words that were selected with a mouse or a finger.
"use strict";

(() => {
  // A finger on a selection's handle sends no pointer events, so a pause is its only end.
  const PAUSE_MS = 1000;
  const words = Array.from(document.querySelectorAll("#text [data-i]"));
  let isDragging = false;
  let isTripleClick = false;
  let timer = null;

  function lookUpSelection() {
    const selection = getSelection();
    if (isDragging || isTripleClick || selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const selected = words.filter((word) => range.intersectsNode(word) && holdsPart(range, word));
    if (selected.length > 1) panel.lookUp(selected);
  }

  // A range that only touches a word's edge still intersects it.
  function holdsPart(range, word) {
    const letters = word.firstChild;
    return !(
      (range.startContainer === letters && range.startOffset === letters.length) ||
      (range.endContainer === letters && range.endOffset === 0)
    );
  }

  document.addEventListener("pointerdown", ({ pointerType }) => {
    isDragging = pointerType === "mouse";
    isTripleClick = false;
  });
  document.addEventListener("mousedown", ({ detail }) => (isTripleClick = detail > 2));
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      if (!isDragging) return;
      isDragging = false;
      clearTimeout(timer);
      // A click clears the old selection only after this event.
      timer = setTimeout(lookUpSelection);
    });
  }
  document.addEventListener("selectionchange", () => {
    clearTimeout(timer);
    timer = setTimeout(lookUpSelection, PAUSE_MS);
  });
})();
