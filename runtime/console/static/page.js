// What the console and the phone's page share. Users' words only ever reach `textContent`.

const token = new URLSearchParams(location.search).get("token");

export const $ = (selector, root = document) => root.querySelector(selector);
export const stamp = (template) => $(`#${template}`).content.firstElementChild.cloneNode(true);
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const percent = (share) => `${Math.round(100 * share)}%`;

export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Show an element with this text, or hide it if there is none. */
export function say(element, text) {
  element.hidden = !text;
  write(element, text || "");
}

/** Give a parent one child for each item, keeping those that it has so that focus stays put. */
export function fill(parent, items, make, update) {
  while (parent.children.length > items.length) parent.lastElementChild.remove();
  while (parent.children.length < items.length) parent.append(make());
  items.forEach((item, place) => update(parent.children[place], item, place));
}

export async function call(path, { query = {}, body, waitMs = 3000 } = {}) {
  const response = await fetch(`api/${path}?${new URLSearchParams({ token, ...query })}`, {
    method: body === undefined ? "GET" : "POST",
    body,
    signal: AbortSignal.timeout(waitMs),
  });
  if (response.status === 403) throw Object.assign(new Error(await response.text()), { refused: true });
  return response.json();
}

/** Ask in a dialog, which leaves the page running. Gives the text typed, true, or null for no. */
export function ask(question, yes, text) {
  const dialog = $("#question");
  const input = $("input", dialog);
  write($("p", dialog), question);
  write($("[value=yes]", dialog), yes);
  Object.assign(input, { hidden: text === undefined, value: text ?? "" });
  dialog.returnValue = "";
  dialog.showModal();
  if (text !== undefined) input.select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes" ? text === undefined || tidy(input.value) : null);
  });
}

export const tidy = (name) => name.normalize().trim().replace(/\s+/g, " ");

/** A lesson's source or a teacher's name, without the ids that pages go by. */
export const plain = (text) => text.replace(/\bconsole-\w+: /g, "").replace(/\bconsole-\w+/g, "Another console");

/**
 * Call `down` when a button is pressed, by pointer or keyboard, and `up` when it is let go.
 * A thumb must rest for `touchMs` first, since it may be about to scroll. If it scrolls after
 * all, `up` is told so. A touch that is too short calls `tapped`.
 */
export function holdable(button, down, up, { touchMs = 0, tapped = () => {} } = {}) {
  const isPress = (event) => event.key === " " || event.key === "Enter";
  let by = null; // "key" or "pointer", while it is held
  let resting = null;
  const begin = (how) => {
    resting = null;
    by = how;
    down();
  };
  const end = (how, scrolled = false) => {
    if (by !== how) return;
    by = null;
    up(scrolled);
  };
  const lift = (scrolled) => {
    if (resting && !scrolled) tapped();
    clearTimeout(resting);
    resting = null;
    end("pointer", scrolled);
  };
  button.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    button.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch" && touchMs) resting = setTimeout(begin, touchMs, "pointer");
    else begin("pointer");
  });
  button.addEventListener("pointerup", () => lift(false));
  button.addEventListener("pointercancel", () => lift(true));
  button.addEventListener("keydown", (event) => {
    if (!isPress(event)) return;
    event.preventDefault();
    if (!event.repeat) begin("key");
  });
  button.addEventListener("keyup", (event) => isPress(event) && end("key"));
  button.addEventListener("blur", () => end("key"));
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  // A screen reader clicks without pressing.
  button.addEventListener("click", (event) => {
    if (event.detail) return;
    down();
    up(false);
  });
}

export const [COLUMNS, ROWS] = [8, 6]; // the grid of places that it can attend to

/** The place of an element's picture that a pointer is at. */
export function placeAt(element, event) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const cell = (share, count) => Math.min(Math.max(Math.floor(share * count), 0), count - 1);
  return cell((event.clientY - top) / height, ROWS) * COLUMNS + cell((event.clientX - left) / width, COLUMNS);
}

/** Draw a box round the attended place, or none. */
export function mark(place, name) {
  $("#mark").hidden = place == null;
  const box = [((place % COLUMNS) - 0.5) / COLUMNS, (Math.floor(place / COLUMNS) - 0.5) / ROWS, 2 / COLUMNS, 2 / ROWS];
  const [left, top, width, height] = box.map(percent);
  Object.assign($("#mark").style, { left, top, width, height });
  write($("#mark span"), name ?? "");
}
