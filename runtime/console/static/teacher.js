// This page's voice: commands go out one at a time, so that they arrive in order.

import { $, call, pause, say } from "./page.js";

const RENEW_MS = 60; // Toddle drops a lesson that it has not heard of for 350 ms
const EASE = 0.3; // keys are all or nothing, so the wheel turns toward them by this share

export const who = `console-${Math.random().toString(36).slice(2, 6)}`;
export const hands = { ways: new Set(), stick: null, topSpeed: 0 };

let line = Promise.resolve();
let fading;
let shown = null; // { zone, value, held, until }
let steering = 0;

export function send(command) {
  const post = async () => {
    const body = JSON.stringify({ ...command, who });
    const reply = await call("command", { body }).catch(() => ({ error: "Toddle did not answer" }));
    if (!reply.ok) {
      say($("#refusal"), `Not done: ${reply.error}.`);
      clearTimeout(fading);
      fading = setTimeout(() => say($("#refusal"), ""), 4000);
    }
  };
  return command.do === "stop" ? post() : (line = line.then(post));
}

/** Teach a value until `letGo`. A mere click teaches for `leastMs`. */
export function show(zone, value, leastMs) {
  shown = { zone, value, held: true, until: performance.now() + leastMs };
}

export function letGo() {
  if (shown) shown.held = false;
}

export function dropEverything() {
  shown = hands.stick = null;
  hands.ways.clear();
}

function wheel() {
  const { ways, stick, topSpeed } = hands;
  if (stick) return { steering: stick.across, throttle: stick.ahead * topSpeed };
  if (!ways.size) {
    steering = 0;
    return {};
  }
  steering += EASE * (ways.has("right") - ways.has("left") - steering);
  return { steering, throttle: ways.has("brake") ? 0 : ways.has("back") ? -topSpeed : topSpeed };
}

export async function keepTeaching() {
  for (let teaching = false; ; await pause(RENEW_MS)) {
    if (shown && !shown.held && performance.now() > shown.until) shown = null;
    const values = { ...wheel(), ...(shown && { [shown.zone]: shown.value }) };
    const was = teaching;
    teaching = Object.keys(values).length > 0;
    if (teaching) await send({ do: "teach", values });
    else if (was) await send({ do: "release" });
  }
}
