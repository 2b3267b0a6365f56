// Looks up a word and shows its meaning.
"use strict";

const panel = (() => {
  const text = document.getElementById("text");
  const element = document.getElementById("panel");
  const meaning = document.getElementById("meaning");
  const trouble = document.getElementById("trouble");

  let current = null; // The word that the panel is about.
  const unanswered = new Map(); // Each word's event, until the server has it.

  function lookUp(word) {
    // The second half of a double click is not a second look-up.
    if (word === current && trouble.hidden) return;
    current?.classList.remove("current");
    current = word;
    word.classList.add("current");
    element.classList.add("open", "waiting");
    showTrouble("");
    word.scrollIntoView({ block: "nearest" });
    if (!unanswered.has(word)) unanswered.set(word, log.event({ start: word.dataset.i }));
    // With the word as the source, a quick click on another word does not cancel this one.
    htmx
      .ajax("POST", log.address + "lookup", {
        source: word,
        target: meaning,
        values: unanswered.get(word),
        headers: log.headers(),
      })
      .catch(() => {}); // Failures are handled in htmx:afterRequest.
  }

  function close() {
    if (!current) return;
    if (element.contains(document.activeElement)) focusText();
    current.classList.remove("current");
    current = null;
    element.classList.remove("open");
    meaning.replaceChildren();
  }

  function focusText() {
    text.querySelector("[tabindex]").focus({ preventScroll: true });
  }

  function showTrouble(message) {
    trouble.querySelector("p").textContent = message;
    trouble.hidden = !message;
    meaning.hidden = Boolean(message);
  }

  function explainFailure(xhr) {
    if (xhr.status === 400) return xhr.responseText;
    if (xhr.status === 403 || xhr.status === 404) return "Please load this page again.";
    return "We could not get the meaning. Check your connection.";
  }

  // A slow answer for an earlier word must not replace the one that the learner is waiting for.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.elt !== current) detail.shouldSwap = false;
  });

  text.addEventListener("htmx:afterRequest", ({ detail, target: word }) => {
    const { status } = detail.xhr;
    if (status === 200) {
      word.classList.add("looked-up");
      unanswered.delete(word);
      document.dispatchEvent(new Event("reader:looked-up"));
    } else if ((status === 0 || status >= 500) && unanswered.has(word)) {
      // The click happened, so the log gets it even if the learner moves on.
      log.send("lookup", unanswered.get(word));
      log.flush();
    }
    if (word !== current) return;
    element.classList.remove("waiting");
    meaning.scrollTop = 0;
    if (status !== 200) showTrouble(explainFailure(detail.xhr));
  });

  text.addEventListener("click", ({ target }) => {
    const word = target.closest("[data-i]");
    if (word) lookUp(word);
  });
  trouble.querySelector("button").addEventListener("click", () => {
    focusText();
    lookUp(current);
  });
  document.getElementById("close").addEventListener("click", close);

  return { lookUp, close };
})();
