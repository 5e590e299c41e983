// Sends the camera and location several times a second, and shows, speaks and vibrates the reply.
// The route's instruction leads. The camera's advice is second, and is given only while it is fresh.

import { $, call, fill, pause, stamp, write } from "./page.js";
import { keepAwake, keepCamera, keepLocation, picture, troubles, whereabouts } from "./walk-devices.js";
import { distance, sentence } from "./walk-goal.js";
import { showMap } from "./walk-map.js";
import { showTeaching, wish } from "./walk-teach.js";
import { buzz, novelty, speak, steadied } from "./walk-voice.js";

const [EVERY_MS, SLOW_MS, LOST_MS, RECOVER_MS] = [100, 700, 5000, 4000];
const [LAPSE_MS, ADVICE_MS] = [2500, 800]; // how long a fault, and a heading, must last to be told
const ARROWS = {
  on: "M12 21V4M6 10l6-6 6 6",
  left: "M17 21V9H4M9 4L4 9l5 5",
  right: "M7 21V9h13M15 4l5 5-5 5",
  "bend left": "M18 21v-4a8 8 0 0 0-8-8H4M9 4L4 9l5 5",
  "bend right": "M6 21v-4a8 8 0 0 1 8-8h6M15 4l5 5-5 5",
  round: "M18 21V9a5 5 0 0 0-10 0v9M3 14l5 5 5-5",
  start: "M12 2a10 10 0 1 0 .01 0M16 8l-2.5 5.5L8 16l2.5-5.5z",
  arrive: "M6 22V3h13l-3 4.5 3 4.5H6",
  goal: "M6 22V3h13l-3 4.5 3 4.5H6",
  arrived: "M4 13l5 5L20 6",
  wait: "M12 2a10 10 0 1 0 .01 0M12 7v5l3 3",
  lost: "M12 4v10M12 20v.01",
};
const HEADINGS = { left: "Bear left", straight: "Straight on", right: "Bear right", stop: "Stop" };
const UNGUIDED = {
  lost: ["No connection", "Stop somewhere safe. Get back in range of Toddle's computer. If it was restarted, scan its new code."],
  restarted: ["Toddle was restarted", "Stop somewhere safe, and scan the new code on its computer."],
  stalled: ["Toddle has stalled", "Stop somewhere safe, and look at its computer."],
};

const who = (sessionStorage.who ??= Math.random().toString(36).slice(2)); // a reload is the same phone
const steady = { lapse: steadied(false), heading: steadied(null), reason: steadied(null) };
const isNew = { instruction: novelty(3000), heading: novelty(4000), reason: novelty(60000), fault: novelty(60000), answer: novelty(5000) };
const link = { heardAt: 0, slowAt: -Infinity, refusal: null };
let state = null;
let guiding = null; // the last instruction that was not about a lost fix

const unguided = ([text, detail]) => ({ kind: "lost", text, detail, cue: text });

function instruction() {
  if (link.refusal) return unguided(link.refusal);
  if (performance.now() - link.heardAt > LOST_MS) return unguided(UNGUIDED.lost);
  if (!state) return { kind: "wait", text: "Connecting", detail: "" };
  const { kind } = state.instruction;
  if (kind !== "wait") guiding = state.instruction;
  if (!steady.lapse(kind === "wait", kind === "wait" ? LAPSE_MS : 0)) return guiding ?? { ...state.instruction, cue: "" };
  return kind === "wait" && troubles.location ? { ...state.instruction, detail: troubles.location } : state.instruction;
}

function showInstruction(told) {
  const { kind, text, detail, cue, now } = told;
  $("#instruction").dataset.kind = kind;
  $("#arrow path").setAttribute("d", ARROWS[kind]);
  write($("#text"), text.replace(/ m\b/, "\u00a0m"));
  write($("#detail"), detail);
  if (!cue || !isNew.instruction(cue)) return;
  buzz(kind === "lost" ? "stop" : kind);
  const fromTheRoute = !["lost", "wait", "goal"].includes(kind);
  if (!(fromTheRoute && state.restricted)) speak(now && kind !== "round" ? `${text}.` : `${text}. ${detail}`, { urgent: true });
}

/** What the camera says: a heading, or else why it has none. */
function showCamera(guided) {
  const now = performance.now();
  if (now - link.heardAt > SLOW_MS + EVERY_MS) link.slowAt = now;
  const slow = now - link.slowAt < RECOVER_MS;
  const said = guided && !slow && state.age_s < 1 ? state.camera : null;
  const heading = steady.heading(said, said && said !== "stop" ? ADVICE_MS : 0);
  const ownReason = guided && !said && ["no picture", "not taught yet", "strange scene"].includes(state.reason);
  const cause = slow && guided ? "The link is slow, so only the route guides you." : ownReason ? troubles.camera || state.remedy : null;
  const reason = steady.reason(cause, LAPSE_MS);
  if (heading) $("#camera").dataset.heading = heading;
  else delete $("#camera").dataset.heading;
  write($("#advice"), heading ? `Camera: ${HEADINGS[heading]}` : "No advice from the camera");
  write($("#remedy"), (heading ? heading === "stop" && state.remedy : cause === reason && reason) || "");
  if (wish.heading || wish.walking) return;
  if (heading && isNew.heading(heading) && heading !== "straight") {
    if (heading === "stop") buzz("stop");
    speak(heading === "stop" ? `Stop. ${state.remedy}` : `${HEADINGS[heading]}.`, { urgent: heading === "stop" });
  }
  if (reason && reason === cause && !troubles.camera && isNew.reason(reason)) speak(reason);
}

function showProblems(told) {
  const problems = [troubles.camera, told.detail !== troubles.location && troubles.location, ...(state?.faults ?? [])].filter(Boolean);
  fill($("#problems"), problems, () => stamp("problem"), write);
  const all = problems.filter((it) => it !== troubles.location).join(" "); // the instruction says that
  if (isNew.fault(all.replace(/\d+/g, ""))) speak(all);
}

function show() {
  const told = instruction();
  showInstruction(told);
  showCamera(Boolean(state) && told.kind !== "lost");
  showProblems(told);
}

function take(reply) {
  link.refusal = reply.stalled ? state && UNGUIDED.stalled : reply.error && ["Toddle refused this page", sentence(reply.error)];
  if (!reply.instruction) return;
  if (!state && reply.needs.camera) keepCamera();
  if (!state && reply.needs.location) keepLocation();
  state = reply;
  const goal = state.goal ? `to ${state.goal}` : "";
  write($("#left"), state.left_m == null || state.direction === "arrived" ? "" : `${distance(state.left_m)} ${goal}`);
  write($("#notice"), state.notice ?? "");
  showMap(state);
  const answer = showTeaching(state);
  if (answer && (!answer.learned || !wish.walking) && isNew.answer(answer.text.replace(/\d+.*/, ""))) speak(answer.text.replace(/, from .*/, "."));
}

async function exchange() {
  const sentAt = performance.now();
  const body = JSON.stringify({ who, jpeg: picture(), location: whereabouts(), ...wish });
  try {
    const reply = await call("walk", { body, waitMs: LOST_MS });
    link.heardAt = performance.now();
    if (link.heardAt - sentAt > SLOW_MS) link.slowAt = link.heardAt;
    return reply;
  } catch (error) {
    link.refusal = error.refused ? UNGUIDED.restarted : null; // a new run has a new token
    return null;
  }
}

$("#quiet").addEventListener("click", () => {
  $("#quiet").ariaPressed = $("#quiet").ariaPressed !== "true";
  window.speechSynthesis?.cancel();
});

// A page that was hidden has heard nothing, through no fault of the link's.
document.addEventListener("visibilitychange", () => (link.heardAt = performance.now()));

$("#start").addEventListener("click", async () => {
  speak("Starting."); // an iPhone speaks only if it first does so inside a tap
  keepAwake();
  $("#welcome").hidden = true;
  $("#walking").hidden = false;
  link.heardAt = performance.now();
  setInterval(show, EVERY_MS);
  for (;;) {
    const [reply] = await Promise.all([exchange(), pause(EVERY_MS)]);
    if (reply) take(reply);
  }
});
