// Speech and vibration. Nothing is said until it has held for a while, and nothing is said twice.

import { $ } from "./page.js";

const BUZZES = { left: [150], right: [150, 100, 150], round: [150, 100, 150, 100, 150], stop: [600], arrived: [400, 150, 400] };

/** Urgent words cut in, since old advice must never queue ahead of a stop or a turn. */
export function speak(words, { urgent = false } = {}) {
  if ($("#quiet").ariaPressed === "true" || !window.speechSynthesis) return;
  if (urgent && speechSynthesis.speaking) speechSynthesis.cancel();
  const utterance = new SpeechSynthesisUtterance(words.replace(/(\d) m\b/g, "$1 metres"));
  speechSynthesis.speak(Object.assign(utterance, { lang: "en" }));
}

export function buzz(kind) {
  const pattern = BUZZES[kind.replace("bend ", "")];
  if (pattern) navigator.vibrate?.(pattern);
}

/** Gives a function that passes a value on only once it has stayed the same for `holdMs`. */
export function steadied(first) {
  let [settled, latest, since] = [first, first, 0];
  return (value, holdMs) => {
    if (value !== latest) [latest, since] = [value, performance.now()];
    if (performance.now() - since >= holdMs) settled = value;
    return settled;
  };
}

/** Gives a function that says whether something is new: not the last, and not told in `restMs`. */
export function novelty(restMs) {
  const told = new Map();
  let last = null;
  return (key) => {
    const now = performance.now();
    if (key === last || (key && now - (told.get(key) ?? -Infinity) < restMs)) return false;
    told.set((last = key), now);
    return Boolean(key);
  };
}
