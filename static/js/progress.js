// Reports the paragraphs that were really seen, the highlight switch, and finishing.
"use strict";

(() => {
  const TICK_MS = 250;
  const TICKS_TO_BE_SEEN = 3; // Scrolling past a paragraph is not seeing it.
  const REPORT_MS = 4000;
  const MS_A_WORD = 110; // Just slower than the pace that the server calls too fast.

  const highlights = document.getElementById("highlights");
  const finish = document.getElementById("finish");
  const paragraphs = Array.from(document.querySelectorAll("[data-p]"));

  let watching = new Map();
  let seen = [];
  let lookedUp = false;
  // The server times a reading up to its last event, so it needs one once the text could be read.
  let readBy = performance.now();
  let reportedAt = readBy;

  function watchAll() {
    watching = new Map(paragraphs.map((p) => [p, { ticks: 0, top: false, bottom: false }]));
  }

  // A paragraph taller than the screen counts once both of its ends have been in view.
  function tick() {
    if (document.hidden) return;
    for (const [paragraph, view] of watching) {
      const { top, bottom } = paragraph.getBoundingClientRect();
      if (bottom < 0 || top > innerHeight) continue;
      view.ticks += 1;
      view.top ||= top > -20;
      view.bottom ||= bottom < innerHeight + 20;
      if (view.ticks >= TICKS_TO_BE_SEEN && view.top && view.bottom) {
        seen.push(paragraph.dataset.p);
        readBy += MS_A_WORD * paragraph.querySelectorAll("[data-i]").length;
        watching.delete(paragraph);
      }
    }
  }

  function report(values = {}) {
    log.send("seen", log.event({ paragraphs: seen.join(" "), ...values }));
    seen = [];
    lookedUp = false;
    reportedAt = performance.now();
  }

  watchAll();
  setInterval(tick, TICK_MS);
  setInterval(() => {
    const couldBeRead = !document.hidden && reportedAt < readBy && readBy <= performance.now();
    if (!seen.length && !lookedUp && !couldBeRead) return;
    report();
    log.flush();
  }, REPORT_MS);

  document.addEventListener("reader:looked-up", () => (lookedUp = true));

  // Even with no new paragraph, this tells the server how long the reading took.
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return;
    report();
    log.flushBeforeLeaving();
  });

  highlights.addEventListener("change", () => {
    if (seen.length) report({ highlights: highlights.checked ? "off" : "on" });
    log.send("highlights", log.event());
    log.flush();
    // What was seen without highlights may now be seen with them.
    if (highlights.checked) watchAll();
  });

  finish.addEventListener("submit", async (submission) => {
    submission.preventDefault();
    report();
    const result = await log.flush();
    finish.querySelector("[role=alert]").hidden = result !== "unreachable";
    // Signing in again leads back here, and what was kept is sent then.
    if (result === "signed-out") location.reload();
    if (result !== "done") return;
    finish.elements.highlights.value = log.event().highlights;
    // Back then leads to the library, and does not begin a second reading.
    history.replaceState(null, "", finish.dataset.back);
    finish.submit();
  });
})();
