// What this browser keeps. Where storage is full or forbidden, the page works without it.
"use strict";

const kept = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },

  write(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
    } catch {}
  },

  startingWith(prefix) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map(kept.read);
    } catch {
      return [];
    }
  },
};

// This file is not deferred, so the text has the learner's size and width before it is first drawn.
Object.assign(document.documentElement.dataset, kept.read("comfort"));
