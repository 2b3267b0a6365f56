// Says a word with the browser's own voice.
"use strict";

(() => {
  // A remote voice would send what a learner looks up to the browser's maker.
  const voice = () =>
    window.speechSynthesis
      ?.getVoices()
      .filter((each) => each.localService && each.lang.startsWith("en"))
      .sort((a, b) => b.lang.endsWith("US") - a.lang.endsWith("US"))[0];

  const showButtons = () => document.body.classList.toggle("can-speak", Boolean(voice()));
  window.speechSynthesis?.addEventListener("voiceschanged", showButtons);
  showButtons();

  document.getElementById("meaning").addEventListener("click", ({ target }) => {
    const button = target.closest("[data-say]");
    if (!button) return;
    const words = new SpeechSynthesisUtterance(button.dataset.say);
    words.voice = voice();
    words.lang = words.voice.lang;
    words.rate = 0.85;
    speechSynthesis.cancel();
    speechSynthesis.speak(words);
  });
})();
