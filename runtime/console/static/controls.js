// Keys, the on-screen pad, the picture and a gamepad.

import { undo } from "./lessons.js";
import { $, COLUMNS, ROWS, holdable, placeAt } from "./page.js";
import { confirmDone, dropEverything, hands, isDriving, latest, send, steered } from "./teacher.js";

const WAYS = {
  ArrowUp: "ahead", KeyW: "ahead", ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right",
  ArrowDown: "brake", KeyS: "brake", KeyX: "back",
};
const BUTTONS = { KeyG: "#go", KeyU: "#undo", KeyF: "#freeze", KeyR: "#reward", KeyP: "#punish" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS };
const DEAD_ZONE = 0.15;
const ALONE_MS = 300; // a letter or a digit is a shortcut only if no other follows this soon
const TYPING_MS = 1000;

const canDrive = () => Boolean(latest.state?.motors && steered(latest.state.actions).length);
const isMoving = () => Boolean(latest.state?.motors && latest.state.driver);
const choices = () => [...document.querySelectorAll(".choice")].filter((choice) => choice.offsetParent);
const press = (button, type) => button?.dispatchEvent(new KeyboardEvent(type, { key: "Enter" }));
const numbered = (code) => choices().find((choice) => $("kbd", choice).textContent === /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1]);

const down = new Set();
let pending = null; // the timer of a shortcut that may yet turn out to be typing
let typingUntil = 0;

function stop() {
  dropEverything();
  send({ do: "stop" });
}

function act(code) {
  if (BUTTONS[code]) $(BUTTONS[code]).click();
  else if (numbered(code)) for (const type of down.has(code) ? ["keydown"] : ["keydown", "keyup"]) press(numbered(code), type);
  else if (WAYS[code] && down.has(code) && canDrive()) hands.ways.add(WAYS[code]);
}

/** Someone who types a name with the focus in the wrong place must not set off a shortcut. */
function character({ code }) {
  const steering = WAYS[code] && [...down].every((key) => WAYS[key]);
  if (steering && isDriving()) return act(code);
  const known = BUTTONS[code] || WAYS[code] || numbered(code);
  const typing = !known || performance.now() < typingUntil || (pending && !(steering && down.size > 1));
  clearTimeout(pending);
  pending = null;
  if (typing) typingUntil = performance.now() + TYPING_MS;
  else {
    pending = setTimeout(() => {
      pending = null;
      for (const key of steering ? down : [code]) act(key);
    }, ALONE_MS);
  }
}

function keyDown(event) {
  const { code, key, target } = event;
  if (key === "Escape") return latest.state?.motors && stop();
  if (code === "ArrowDown" && !isDriving() && target !== $("#camera")) return isMoving() && !event.repeat && stop();
  if (target.matches("input, dialog *") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target === $("#camera") && target.matches(":focus-visible") && !isDriving() && point(event)) return event.preventDefault();
  const arrow = code.startsWith("Arrow") && canDrive();
  if (arrow) event.preventDefault();
  if (event.repeat) return;
  down.add(code);
  if (arrow) act(code);
  else if (key.length === 1 && key !== " ") character(event);
}

/** A space or an Enter in the midst of typing must not press the button that has the focus. */
function ignoreTyped(event) {
  const typing = performance.now() < typingUntil || pending;
  if (!typing || !event.isTrusted || ![" ", "Enter"].includes(event.key) || event.target.matches("input, dialog *, #stop")) return;
  event.preventDefault();
  event.stopPropagation();
  clearTimeout(pending);
  pending = null;
  typingUntil = performance.now() + TYPING_MS;
}

function keyUp({ code }) {
  down.delete(code);
  hands.ways.delete(WAYS[code]);
  press(numbered(code), "keyup");
}

/** With the picture in focus, the arrows move where it looks, and Enter lets go. */
function point({ code }) {
  const { imposed, predicted } = latest.state.zones.place;
  const from = imposed ?? predicted ?? (COLUMNS * (ROWS + 1)) / 2;
  if (code === "Enter") send({ do: "impose", values: { place: imposed == null ? from : null } });
  else if (STEPS[code]) send({ do: "impose", values: { place: Math.min(Math.max(from + STEPS[code], 0), COLUMNS * ROWS - 1) } });
  return code === "Enter" || code in STEPS;
}

/** A page that loses the keyboard cannot tell when a key is let go, so a driver's robot stops. */
function leave() {
  down.clear();
  if (isDriving()) stop();
  else dropEverything();
}

function moveFocus(by) {
  const all = choices();
  all.at((all.indexOf(document.activeElement) + by) % all.length)?.focus({ focusVisible: true });
}

// By their numbers in the W3C's standard layout: A, B, X, Y, and up and down on the cross.
const PAD = {
  0: (pressed) => press(document.activeElement, pressed ? "keydown" : "keyup"),
  1: (pressed) => pressed && stop(),
  2: (pressed) => pressed && $("#undo").click(),
  3: (pressed) => pressed && $("#go").click(),
  12: (pressed) => pressed && moveFocus(-1),
  13: (pressed) => pressed && moveFocus(1),
};
const wasDown = {};
let centred = null; // the gamepad whose stick has been seen at rest
let untried = true; // the stick has not driven since the page opened

function readGamepad() {
  const pad = navigator.getGamepads?.().find(Boolean);
  if (!pad) {
    if (hands.stick) stop();
    centred = null;
    return;
  }
  // In another layout these axes may be triggers, which rest at −1. And a stick that was pushed
  // when the robot was stopped must come back to the middle first.
  const [across = 0, back = 0] = pad.axes;
  const standard = pad.mapping === "standard";
  const pushed = Math.hypot(across, back) > DEAD_ZONE;
  const drives = pushed && canDrive() && (hands.stick || centred === pad.index || (standard && untried));
  centred = pushed ? null : pad.index;
  untried &&= !drives;
  hands.stick = drives ? { across, ahead: -back } : null;
  for (const [number, handle] of standard ? Object.entries(PAD) : []) {
    const pressed = Boolean(pad.buttons[number]?.pressed);
    if (pressed !== Boolean(wasDown[number])) handle((wasDown[number] = pressed));
  }
}

export function listen() {
  addEventListener("keydown", ignoreTyped, { capture: true });
  addEventListener("keydown", keyDown);
  addEventListener("keyup", keyUp);
  addEventListener("blur", leave);
  setInterval(readGamepad, 30);
  for (const button of document.querySelectorAll("[data-way]")) {
    const { way } = button.dataset;
    holdable(button, () => hands.ways.add(way), () => hands.ways.delete(way), { touchMs: 120 });
  }
  $("#camera").addEventListener("mousedown", (event) => event.preventDefault()); // the arrows go on driving
  $("#camera").addEventListener("click", (event) => {
    const [zone, place] = [latest.state.zones.place, placeAt(event.target, event)];
    if (zone) send({ do: "impose", values: { place: place === zone.imposed ? null : place } });
  });
  const onClick = (id, handle) => $(`#${id}`).addEventListener("click", handle);
  onClick("stop", stop);
  onClick("undo", undo);
  for (const verb of ["go", "take"]) onClick(verb, () => send({ do: verb }));
  for (const [verb, likely] of [["reward", "more"], ["punish", "less"]]) {
    onClick(verb, async () => (await send({ do: verb })) && confirmDone(`Its last second of steering is now ${likely} likely here. Undo takes that back.`));
  }
  for (const mode of ["practise", "dream"]) onClick(mode, () => send({ do: mode, on: latest.state.mode !== mode }));
  onClick("freeze", () => send({ do: latest.state.frozen ? "thaw" : "freeze" }));
  onClick("pause", () => ($("#pause").ariaPressed = $("#pause").ariaPressed !== "true"));
}
