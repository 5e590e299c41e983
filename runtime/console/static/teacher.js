// This page's voice: commands go out one at a time, so that they arrive in order.

import { $, call, pause, plain, say, write } from "./page.js";

const RENEW_MS = 60; // Toddle drops a lesson that it has not heard of for 350 ms
const EASE = 0.3; // keys are all or nothing, so the wheel turns toward them by this share

export const who = (sessionStorage.who ??= `console-${Math.random().toString(36).slice(2, 6)}`);
export const hands = { ways: new Set(), stick: null, sliders: new Map() };
export const latest = { state: null }; // the last that Toddle gave

let line = Promise.resolve();
let shown = null; // { zone, value, beside, held, until }
let steering = 0;
const fading = new Map();

function briefly(element, ms) {
  element.hidden = false;
  clearTimeout(fading.get(element));
  fading.set(element, setTimeout(() => (element.hidden = true), ms));
}

export function complain(text) {
  say($("#refusal"), text);
  briefly($("#refusal"), 5000);
}

/** Say what was done. If it took lessons out, offer to put them back. */
export function confirmDone(text, reversible = false) {
  write($("#done span"), text);
  $("#put-back").hidden = !reversible;
  briefly($("#done"), reversible ? 10000 : 4000);
}

export function send(command) {
  const post = async () => {
    const body = JSON.stringify({ ...command, who });
    const reply = await call("command", { body }).catch(() => ({ error: "Toddle did not answer" }));
    if (!reply.ok) complain(`Not done: ${plain(reply.error)}.`);
    if (reply.done) confirmDone(plain(reply.done).replace(/, \d{4}-[\d-]+T[^)]*/g, ""), ["undo", "forget"].includes(command.do));
    return reply.ok;
  };
  return command.do === "stop" ? post() : (line = line.then(post));
}

/** Teach a value until `letGo`. A mere click teaches for `leastMs`. */
export function show(zone, value, leastMs, beside = {}) {
  shown = { zone, value, beside, held: true, until: performance.now() + leastMs };
}

export function letGo(value, { atOnce = false } = {}) {
  if (!shown || shown.value !== value) return;
  if (atOnce) shown = null;
  else shown.held = false;
}

export function dropEverything() {
  shown = hands.stick = null;
  hands.ways.clear();
  hands.sliders.clear();
}

export const isDriving = () => Boolean(hands.ways.size || hands.stick || hands.sliders.size);

/** The actions that the keys and the stick work: a car's, two wheels', or none. */
export function steered(actions) {
  const pairs = [["steering", "throttle"], ["left", "right"], ["left_wheel", "right_wheel"]];
  return pairs.find((pair) => pair.every((name) => actions[name]?.span)) ?? [];
}

function wheel({ actions, top_speed: topSpeed }) {
  const { ways, stick } = hands;
  if (!stick && !ways.size) {
    steering = 0;
    return {};
  }
  steering = stick ? stick.across : steering + EASE * (ways.has("right") - ways.has("left") - steering);
  const ahead = stick ? stick.ahead : ways.has("brake") ? 0 : ways.has("back") ? -1 : 1;
  const [first, second] = steered(actions);
  const of = (name, share) => Math.abs(share) * actions[name].span[share > 0 ? 1 : 0];
  if (first === "steering") return { steering: of(first, steering), throttle: of(second, ahead * topSpeed) };
  // Two wheels turn on the spot unless the teacher also asks to go ahead.
  const forward = stick || ways.has("ahead") || ways.has("back") ? ahead : 0;
  const turn = ways.has("brake") ? 0 : steering / 2;
  const scale = topSpeed / Math.max(Math.abs(forward) + Math.abs(turn), 1);
  return { [first]: of(first, (forward + turn) * scale), [second]: of(second, (forward - turn) * scale) };
}

/** What the teacher's hands say. Of the actions that they leave alone, motors rest and the others stay. */
function lesson(state) {
  const values = { ...wheel(state), ...Object.fromEntries(hands.sliders), ...(shown && { ...shown.beside, [shown.zone]: shown.value }) };
  if (!Object.keys(values).some((zone) => zone in state.actions)) return values;
  const rest = ([name, { span, capped, safe }]) => [name, span && capped ? safe : state.drive[name]];
  return { ...Object.fromEntries(Object.entries(state.actions).map(rest)), ...values };
}

export async function keepTeaching() {
  for (let teaching = false; ; await pause(RENEW_MS)) {
    if (shown && !shown.held && performance.now() > shown.until) shown = null;
    const values = latest.state ? lesson(latest.state) : {};
    const was = teaching;
    teaching = Object.keys(values).length > 0;
    // After a refusal the hands must come off and press again, so that a held key restarts nothing.
    if (teaching && !(await send({ do: "teach", values }))) dropEverything();
    else if (was && !teaching) await send({ do: "release" });
  }
}
