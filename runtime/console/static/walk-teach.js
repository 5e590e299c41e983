// Teaching from the phone, and taking lessons out again.

import { $, ask, call, COLUMNS, fill, holdable, mark, placeAt, plain, say, stamp, tidy, write } from "./page.js";
import { sentence } from "./walk-goal.js";

const [TAP_MS, HASTY_MS] = [500, 1500]; // a tap is over before a frame is sent, so it lasts this long

/** What the walker is teaching at this moment, as each report carries it. */
export const wish = { heading: null, pointing: null, walking: false, press: 0 };

let [lessons, edition, attended, answered] = [[], null, null, null];
let [pressedAt, undoneAt, lifting] = [0, -Infinity, null];

const called = ({ number, source }) => `lesson ${number}, ${plain(source).replace(/^phone: /, "")}`;
const latest = () => lessons.find((it) => !it.gone);

function tell(text, learned = "") {
  write($("#answer"), text);
  $("#answer").dataset.learned = learned;
}

function press(what) {
  clearTimeout(lifting);
  pressedAt = performance.now();
  Object.assign(wish, { heading: null, pointing: null, press: Date.now() }, what);
}

function release() {
  clearTimeout(lifting);
  lifting = setTimeout(press, pressedAt + TAP_MS - performance.now(), {});
}

function teachByWalking(on) {
  $("#by-walking").ariaPressed = wish.walking = on;
  write($("#by-walking"), on ? "Finish teaching by walking" : "Teach by walking");
  for (const control of [...$("#teach").children, $("#name")]) control.disabled = on;
  write($("#mode"), on ? "Teaching" : "Teach");
}

async function edit(command, done) {
  press({});
  const { error } = await call("command", { body: JSON.stringify(command) }).catch(() => ({ error: "Toddle is not answering" }));
  tell(error ? sentence(error) : done, error ? false : "");
  say($("#lessons [role=status]"), $("#answer").textContent);
}

function forget(lesson) {
  teachByWalking(false);
  return edit({ do: "forget", lesson: lesson.number }, `Took out ${called(lesson)}. You can put it back under Lessons.`);
}

function entry() {
  const item = stamp("entry");
  $("button", item).addEventListener("click", (event) => event.detail < 2 && item.act());
  return item;
}

async function rename(old) {
  const name = await ask(`Rename “${old}” to:`, "Rename", old);
  if (name && name !== old) edit({ do: "rename", old, new: name }, `Renamed “${old}” to “${name}”.`);
}

async function listLessons() {
  const { lessons: all, names } = await call("lessons");
  lessons = all;
  $("#undo").disabled = !latest();
  write($("#undo"), latest() ? `Undo ${called(latest())}` : "Undo");
  fill($("#names"), names, () => new Option(), (option, name) => (option.value = name));
  fill($("#known"), names, entry, (item, name) => {
    item.act = () => rename(name);
    write($("span", item), name);
    write($("small", item), "A landmark");
    write($("button", item), "Rename");
  });
  fill($("#taught"), lessons, entry, (item, lesson) => {
    item.act = () => (lesson.gone ? edit({ do: "restore", lesson: lesson.number }, `Put back ${called(lesson)}.`) : forget(lesson));
    item.classList.toggle("gone", lesson.gone);
    write($("span", item), sentence(called(lesson)).slice(0, -1));
    write($("small", item), new Date(lesson.time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }));
    write($("button", item), lesson.gone ? "Put back" : "Forget");
  });
}

/** A box at the picture's edge is a quarter out of it. */
function keepLabelInView(place) {
  const column = place % COLUMNS;
  const inset = column === 0 || column === COLUMNS - 1 ? "25%" : "0";
  const sides = column < COLUMNS / 2 ? { left: inset, right: "auto" } : { left: "auto", right: inset };
  Object.assign($("#mark span").style, sides, { top: place < COLUMNS ? "25%" : "0" });
}

/** Returns the answer to a lesson, if there is a new one. */
export function showTeaching(state) {
  ({ attended } = state);
  mark(attended?.place, attended?.type);
  if (attended) keepLabelInView(attended.place);
  $("#not-here").disabled = !attended || wish.walking;
  if (state.edition !== edition) {
    edition = state.edition;
    listLessons().catch(() => (edition = null));
  }
  const { text, learned } = state.answer;
  const [before, now] = [answered, (answered = JSON.stringify(state.answer))];
  if (before === null || before === now || !text) return null;
  if (JSON.parse(before).text !== text || wish.heading || wish.pointing) tell(text, learned);
  return state.answer;
}

for (const button of $("#teach").children) {
  const down = () => {
    button.ariaPressed = true;
    press({ heading: button.dataset.heading });
  };
  holdable(button, down, () => {
    button.ariaPressed = false;
    release();
  });
}
$("#by-walking").addEventListener("click", () => teachByWalking(!wish.walking));

// A name serves for one touch, so that a stray thumb teaches nothing.
$("#name").addEventListener("input", () => {
  const armed = $("#view").classList.toggle("armed", Boolean(tidy($("#name").value)));
  if (armed) tell("Now touch it in the picture.");
});
$("#view").addEventListener("pointerdown", (event) => {
  const type = tidy($("#name").value);
  if (!$("#walking").classList.contains("teaching") || wish.walking) return;
  if (!type) return tell("To teach a landmark, name it first, and then touch it.");
  $("#view").setPointerCapture(event.pointerId);
  press({ pointing: { place: placeAt($("#view"), event), type } });
  $("#name").value = "";
});
$("#view").addEventListener("pointermove", (event) => wish.pointing && event.buttons && (wish.pointing.place = placeAt($("#view"), event)));
for (const type of ["pointerup", "pointercancel"]) {
  $("#view").addEventListener(type, () => {
    $("#view").classList.remove("armed");
    if (wish.pointing) release();
  });
}
$("#not-here").addEventListener("click", () => {
  press({ pointing: { place: attended.place, type: "nothing" } });
  release();
});

$("#undo").addEventListener("click", async () => {
  const lesson = latest();
  if (performance.now() - undoneAt < HASTY_MS) return; // the second half of a double tap
  undoneAt = performance.now();
  if (lesson.source.startsWith("phone:") || (await ask(`Take out ${called(lesson)}?`, "Take it out"))) forget(lesson);
});
$("#show-lessons").addEventListener("click", () => {
  say($("#lessons [role=status]"), lessons.length ? "" : "It has no lessons yet.");
  $("#lessons").showModal();
});
$("#mode").addEventListener("click", () => ($("#mode").ariaPressed = $("#walking").classList.toggle("teaching")));
