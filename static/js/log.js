// Builds the events of this reading, and sends those that need no answer.
"use strict";

const log = (() => {
  const RETRY_MS = 3000;
  const address = document.getElementById("text").dataset.reading;
  const highlights = document.getElementById("highlights");
  const waiting = [];
  let sending = null;

  // The id lets the server count a retry once. randomUUID() is missing on a school's plain HTTP.
  function event(values) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    return { id, highlights: highlights.checked ? "on" : "off", ...values };
  }

  // From the cookie, because signing in again in another tab outdates the page's own token.
  function headers() {
    return { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
  }

  // Resolves to whether the event is done with: saved, or refused for good.
  async function post({ path, values }) {
    try {
      const response = await fetch(address + path, {
        method: "POST",
        headers: headers(),
        body: new URLSearchParams(values),
        keepalive: true,
        redirect: "manual",
        signal: AbortSignal.timeout(8000),
      });
      return response.status < 500;
    } catch {
      return false;
    }
  }

  async function drain() {
    while (waiting.length) {
      if (!(await post(waiting[0]))) {
        setTimeout(flush, RETRY_MS);
        return false;
      }
      waiting.shift();
    }
    return true;
  }

  // Sends what is waiting, in order. Resolves to whether all of it arrived.
  function flush() {
    sending ??= drain().finally(() => (sending = null));
    return sending;
  }

  function send(path, values) {
    waiting.push({ path, values });
  }

  // A page that is closing cannot wait for one answer before it sends the next event.
  function flushBeforeLeaving() {
    waiting.forEach(post);
  }

  return { address, event, headers, send, flush, flushBeforeLeaving };
})();
