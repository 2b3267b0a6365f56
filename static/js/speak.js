// Says a word, or reads the article aloud, with the browser's own voice.
"use strict";

(() => {
  const aloud = document.getElementById("aloud");
  const paragraphs = Array.from(document.querySelectorAll("[data-p]"));
  let spoken = null; // The paragraph that is being read.

  // A remote voice would send a learner's words and texts to the browser's maker.
  const voice = () =>
    window.speechSynthesis
      ?.getVoices()
      .filter((each) => each.localService && each.lang.startsWith("en"))
      .sort((a, b) => b.lang.endsWith("US") - a.lang.endsWith("US"))[0];

  function say(text) {
    const words = new SpeechSynthesisUtterance(text);
    words.voice = voice();
    words.lang = words.voice.lang;
    words.rate = 0.85;
    speechSynthesis.speak(words);
    return words;
  }

  function mark(paragraph) {
    spoken?.classList.remove("spoken");
    spoken = paragraph ?? null;
    spoken?.classList.add("spoken");
    aloud.setAttribute("aria-pressed", Boolean(spoken));
  }

  function stop() {
    mark(null);
    window.speechSynthesis?.cancel();
  }

  function readFrom(number) {
    const paragraph = paragraphs[number];
    mark(paragraph);
    if (!paragraph) return;
    paragraph.scrollIntoView({ block: "nearest" });
    const words = say(paragraph.textContent);
    words.onend = () => spoken === paragraph && readFrom(number + 1);
    words.onerror = () => spoken === paragraph && mark(null);
  }

  aloud.addEventListener("click", () => {
    const wasReading = spoken;
    stop();
    if (!wasReading) readFrom(0);
  });
  document.getElementById("meaning").addEventListener("click", ({ target }) => {
    const button = target.closest("[data-say]");
    if (!button) return;
    stop();
    say(button.dataset.say);
  });
  // The button may have scrolled away, so Escape and any look-up stop the voice too.
  document.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
  document.addEventListener("reader:looked-up", () => spoken && stop());
  addEventListener("pagehide", stop);

  const showButtons = () => document.body.classList.toggle("can-speak", Boolean(voice()));
  window.speechSynthesis?.addEventListener("voiceschanged", showButtons);
  showButtons();
})();
