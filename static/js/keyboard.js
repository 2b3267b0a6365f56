// The text is one tab stop, and the arrow keys move a cursor from word to word.
// With Shift they select several.
"use strict";

(() => {
  const text = document.getElementById("text");
  const meaning = document.getElementById("meaning");
  const words = Array.from(text.querySelectorAll("[data-i]"));
  let cursor = null;
  let anchor = null; // Where a selection began.

  // Only the cursor is a button, so a screen reader reads the rest as prose.
  function place(word) {
    const old = cursor;
    cursor = word;
    word.tabIndex = 0;
    word.setAttribute("role", "button");
    if (old === null || old === word) return;
    word.focus({ preventScroll: true });
    old.removeAttribute("tabindex");
    old.removeAttribute("role");
  }

  function chosen() {
    const ends = [anchor ?? cursor, cursor].map((word) => words.indexOf(word));
    return words.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  function moveTo(word, selecting) {
    chosen().forEach((each) => each.classList.remove("chosen"));
    anchor = selecting ? (anchor ?? cursor) : null;
    place(word);
    if (anchor) chosen().forEach((each) => each.classList.add("chosen"));
  }

  function beside(step) {
    return words[words.indexOf(cursor) + step];
  }

  // The nearest word on the next line up or down.
  function across(step) {
    const from = cursor.getClientRects()[0];
    const middle = (box) => box.left + box.width / 2;
    let best = null;
    for (let i = words.indexOf(cursor) + step; words[i]; i += step) {
      const box = words[i].getClientRects()[0];
      if (Math.abs(box.top - from.top) < from.height / 2) continue;
      if (best && Math.abs(box.top - best.top) > box.height / 2) break;
      const distance = Math.abs(middle(box) - middle(from));
      if (!best || distance < best.distance) best = { word: words[i], top: box.top, distance };
    }
    return best?.word;
  }

  // Named keys only, which are the same on every keyboard layout.
  const moves = {
    ArrowRight: () => beside(1),
    ArrowLeft: () => beside(-1),
    ArrowDown: () => across(1),
    ArrowUp: () => across(-1),
  };

  text.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") {
      panel.lookUp(chosen());
    } else if (event.key === "Tab" && !event.shiftKey && meaning.offsetParent) {
      // Straight to the meaning, without scrolling to the button at the article's end.
      meaning.focus({ preventScroll: true });
    } else if (event.key in moves) {
      moveTo(moves[event.key]() ?? cursor, event.shiftKey);
      cursor.scrollIntoView({ block: "nearest" });
    } else {
      return;
    }
    event.preventDefault();
  });

  document.addEventListener("reader:asked", ({ detail: word }) => moveTo(word, false));

  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    if (anchor) moveTo(cursor, false);
    panel.close();
  });

  if (words.length) place(words.find((word) => word.getBoundingClientRect().top > 0) ?? words[0]);
})();
