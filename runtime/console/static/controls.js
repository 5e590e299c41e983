// Keys, the on-screen pad and a gamepad.

import { $, holdable, placeAt } from "./page.js";
import { dropEverything, hands, send } from "./teacher.js";

const WAYS = {
  ArrowUp: "ahead", KeyW: "ahead", ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right",
  ArrowDown: "brake", KeyS: "brake", KeyX: "back",
};
const BUTTONS = { KeyG: "#go", KeyU: "#undo", KeyF: "#freeze", KeyR: "#reward", KeyP: "#punish" };
const DEAD_ZONE = 0.15;

const canDrive = () => !$("#stop").hidden;
const choices = () => [...document.querySelectorAll(".choice")];
const press = (button, type) => button?.dispatchEvent(new KeyboardEvent(type, { key: "Enter" }));
const numbered = (event) => choices()[/^(?:Digit|Numpad)([1-9])$/.exec(event.code)?.[1] - 1];

function stop() {
  dropEverything();
  send({ do: "stop" });
}

function keyDown(event) {
  if (event.key === "Escape") return stop();
  const typing = event.target.matches("input") && event.code !== "ArrowDown"; // the brake always works
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const way = canDrive() && WAYS[event.code];
  if (way) event.preventDefault();
  if (event.repeat) return;
  if (way) hands.ways.add(way);
  else if (BUTTONS[event.code]) $(BUTTONS[event.code]).click();
  else press(numbered(event), "keydown");
}

function keyUp(event) {
  hands.ways.delete(WAYS[event.code]);
  press(numbered(event), "keyup");
}

/** A page that loses the keyboard cannot tell when a key is let go, so a driver's robot stops. */
function leave() {
  if (hands.ways.size || hands.stick) stop();
  else dropEverything();
}

function moveFocus(by) {
  const all = choices();
  all.at((all.indexOf(document.activeElement) + by) % all.length)?.focus({ focusVisible: true });
}

// By their numbers in the W3C's standard layout: A, B, X, Y, and up and down on the cross.
const PAD = {
  0: (down) => press(document.activeElement, down ? "keydown" : "keyup"),
  1: (down) => down && stop(),
  2: (down) => down && $("#undo").click(),
  3: (down) => down && $("#go").click(),
  12: (down) => down && moveFocus(-1),
  13: (down) => down && moveFocus(1),
};
const wasDown = {};

function readGamepad() {
  const pad = navigator.getGamepads?.().find(Boolean);
  if (!pad) {
    if (hands.stick) stop();
    return;
  }
  const [across, back] = pad.axes;
  hands.stick = canDrive() && Math.hypot(across, back) > DEAD_ZONE ? { across, ahead: -back } : null;
  for (const [number, act] of Object.entries(PAD)) {
    const down = Boolean(pad.buttons[number]?.pressed);
    if (down !== Boolean(wasDown[number])) act((wasDown[number] = down));
  }
}

export function listen() {
  addEventListener("keydown", keyDown);
  addEventListener("keyup", keyUp);
  addEventListener("blur", leave);
  setInterval(readGamepad, 30);
  for (const button of document.querySelectorAll("[data-way]")) {
    const { way } = button.dataset;
    holdable(button, () => hands.ways.add(way), () => hands.ways.delete(way));
  }
  $("#camera").addEventListener("click", (event) => {
    const { place } = event.target.dataset;
    if (place !== "none") send({ do: "impose", values: { place: place ? null : placeAt(event.target, event) } });
  });
  $("#stop").addEventListener("click", stop);
  for (const verb of ["go", "take", "reward", "punish"]) $(`#${verb}`).addEventListener("click", () => send({ do: verb }));
  for (const mode of ["practise", "dream"]) {
    $(`#${mode}`).addEventListener("click", ({ target }) => send({ do: mode, on: target.ariaPressed !== "true" }));
  }
  $("#undo").addEventListener("click", () => {
    const { old, name } = $("#undo").dataset;
    if (old === "true") {
      stop(); // the question blocks the page, and its Stop button
      if (!confirm(`Take back “${name}”? It is from before this visit, and there is no redo.`)) return;
    }
    dropEverything();
    send({ do: "undo" });
  });
  $("#freeze").addEventListener("click", () => send({ do: $("#freeze").ariaPressed === "true" ? "thaw" : "freeze" }));
  $("#pause").addEventListener("click", () => ($("#pause").ariaPressed = $("#pause").ariaPressed !== "true"));
}
