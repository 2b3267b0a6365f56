// Builds the events of this reading, and keeps each until the server has it.
"use strict";

const log = (() => {
  const RETRY_MS = 3000;
  const KEEP_MS = 30 * 24 * 3600 * 1000; // An older event gets one last try.
  const { reading: address, now: servedAt } = document.getElementById("text").dataset;
  // Events are timed by the server's clock, since this device's may be wrong.
  const [{ responseStart }] = performance.getEntriesByType("navigation");
  const clockError = Date.now() - (performance.now() - responseStart) - Number(servedAt);
  const highlights = document.getElementById("highlights");
  // On a shared computer, each learner's events wait for that learner.
  const prefix = `event:${document.body.dataset.learner}:`;
  const waiting = kept.startingWith(prefix).sort((a, b) => a.at - b.at);
  let sending = null;

  // The id lets the server count a retry once. randomUUID() is missing on a school's plain HTTP.
  function event(values) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    const at = Math.round(Date.now() - clockError);
    return { id, at, highlights: highlights.checked ? "on" : "off", ...values };
  }

  // An event outlives its page, and the next article that is opened sends it.
  function keep(path, values) {
    const entry = { url: address + path, values, at: performance.timeOrigin + performance.now() };
    kept.write(prefix + values.id, entry);
    return entry;
  }

  function forget(values) {
    kept.write(prefix + values.id, null);
  }

  // The site never limits events, but a school's proxy may.
  const isPassing = (status) => status === 429 || status >= 500;

  // Resolves to "done" (saved or refused), "signed-out" or "unreachable".
  async function post({ url, values }) {
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: { "X-CSRFToken": csrfToken() },
        body: new URLSearchParams(values),
        keepalive: true,
        redirect: "manual",
        signal: AbortSignal.timeout(8000),
      });
      if (response.type === "opaqueredirect" || response.status === 403) return "signed-out";
      if (isPassing(response.status)) return "unreachable";
      // A 404 may mean that someone else has signed in from another tab.
      if (response.status !== 404) forget(values);
      return "done";
    } catch {
      return "unreachable";
    }
  }

  async function drain() {
    while (waiting.length) {
      const result = await post(waiting[0]);
      if (result === "unreachable") setTimeout(flush, RETRY_MS);
      if (result !== "done") return result;
      waiting.shift();
    }
    return "done";
  }

  // Sends what is waiting, in order, and resolves as `post` does.
  function flush() {
    sending ??= drain().finally(() => (sending = null));
    return sending;
  }

  function send(path, values) {
    waiting.push(keep(path, values));
  }

  // A page that is closing cannot wait for one answer before it sends the next event.
  function flushBeforeLeaving() {
    waiting.forEach(post);
  }

  waiting.filter(({ at }) => Date.now() - at > KEEP_MS).forEach(({ values }) => forget(values));
  flush();
  return { address, event, keep, forget, isPassing, send, flush, flushBeforeLeaving };
})();
