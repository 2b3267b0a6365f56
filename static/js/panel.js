// Looks up a word or several, and shows the meaning.
"use strict";

const panel = (() => {
  const text = document.getElementById("text");
  const element = document.getElementById("panel");
  const meaning = document.getElementById("meaning");
  const trouble = document.getElementById("trouble");

  let current = []; // The words that the panel is about.
  let asked = null; // Their event.
  let awaited = null; // The id of the event whose answer the panel shows.
  const unanswered = new Map(); // By event id, its words and values, until the request ends.

  function lookUp(words) {
    const isSame = words[0] === current[0] && words.length === current.length;
    // The second half of a double click is not a second look-up.
    if (isSame && trouble.hidden) return;
    mark(words);
    element.classList.add("open", "waiting");
    showTrouble("");
    words.at(-1).scrollIntoView({ block: "nearest" });
    // Trying again is the same look-up.
    const span = { start: words[0].dataset.i, end: Number(words.at(-1).dataset.i) + 1 };
    if (!isSame) asked = log.event(span);
    awaited = asked.id;
    unanswered.set(asked.id, { kind: "lookup", words, values: asked });
    log.keep("lookup", asked);
    document.dispatchEvent(new CustomEvent("reader:asked", { detail: words.at(-1) }));
    // With the word as the source, a quick click on another word does not cancel this one.
    htmx
      .ajax("POST", log.address + "lookup", {
        source: words.at(-1),
        target: meaning,
        values: asked,
      })
      .catch(() => {}); // Failures are handled in htmx:afterRequest.
  }

  function mark(words) {
    current.forEach((word) => word.classList.remove("current"));
    current = words;
    current.forEach((word) => word.classList.add("current"));
  }

  function close() {
    if (!current.length) return;
    if (element.contains(document.activeElement)) focusText();
    mark([]);
    asked = awaited = null;
    getSelection().removeAllRanges();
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
    if (xhr.status === 403 || xhr.status === 404) return trouble.dataset.stale;
    return trouble.dataset.offline;
  }

  // A slow answer for an earlier word must not replace the one that the learner is waiting for.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const isStale = detail.requestConfig.parameters.id !== awaited;
    if (detail.target === meaning && isStale) detail.shouldSwap = false;
  });

  text.addEventListener("htmx:afterRequest", ({ detail }) => {
    const { status } = detail.xhr;
    const { id } = detail.requestConfig.parameters;
    // The learner must sign in again, and the click is kept until they have.
    if (detail.xhr.getResponseHeader("HX-Redirect")) return;
    const { kind, words, values } = unanswered.get(id) ?? {};
    if (values && (status === 0 || log.isPassing(status))) {
      // The click happened, so the log gets it even if the learner moves on.
      log.send(kind, values);
      log.flush();
    } else if (values && (status === 200 || status === 400)) {
      log.forget(values);
    }
    unanswered.delete(id);
    if (words && status === 200) {
      words.forEach((word) => word.classList.add("looked-up"));
      document.dispatchEvent(new Event("reader:looked-up"));
    }
    if (id !== awaited) return;
    element.classList.remove("waiting");
    meaning.scrollTop = 0;
    if (status !== 200) showTrouble(explainFailure(detail.xhr));
    trouble.querySelector("button").hidden = status === 400;
  });

  text.addEventListener("click", ({ target }) => {
    const word = target.closest("[data-i]");
    if (word) lookUp([word]);
  });
  // "I know this" takes effect at once, and reaches the server as any other event does.
  meaning.addEventListener("click", ({ target, detail: clicks }) => {
    const button = target.closest(".know");
    if (!button || clicks > 1 || element.classList.contains("waiting")) return;
    const knows = button.getAttribute("aria-pressed") === "false";
    button.setAttribute("aria-pressed", knows);
    for (const place of button.parentElement.dataset.alike.split(" ")) {
      const word = text.querySelector(`[data-i="${place}"]`);
      if (knows) word?.classList.replace("highlight", "was-highlight");
      else word?.classList.replace("was-highlight", "highlight");
    }
    log.send(knows ? "known" : "not-known", log.event({ start: asked.start, end: asked.end }));
    log.flush();
  });
  meaning.addEventListener("click", ({ target }) => {
    const button = target.closest(".use");
    if (!button || element.classList.contains("waiting")) return;
    const values = log.event({ start: asked.start, end: asked.end, sense: button.value });
    awaited = values.id;
    unanswered.set(values.id, { kind: "meaning", values });
    log.keep("meaning", values);
    element.classList.add("waiting");
    meaning.focus({ preventScroll: true });
    const options = { source: current.at(-1), target: meaning, values };
    htmx.ajax("POST", log.address + "meaning", options).catch(() => {});
  });
  trouble.querySelector("button").addEventListener("click", () => {
    focusText();
    lookUp(current);
  });
  document.getElementById("close").addEventListener("click", close);

  return { lookUp, close };
})();
