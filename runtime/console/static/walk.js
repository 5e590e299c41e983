// Sends the camera and location several times a second, and shows, speaks and vibrates the reply.

import { $, call, holdable, mark, pause, placeAt, say, write } from "./page.js";

const [EVERY_MS, PATIENCE_MS] = [100, 700];
const HEADINGS = {
  left: { words: "Bear left", arrow: "↖", buzz: [120] },
  straight: { words: "Straight on", arrow: "↑", buzz: [] },
  right: { words: "Bear right", arrow: "↗", buzz: [120, 100, 120] },
  stop: { words: "Stop", arrow: "■", buzz: [600] },
};
const DIRECTIONS = { left: "Turn left", right: "Turn right", arrived: "You have arrived" };

const who = Math.random().toString(36).slice(2);
const video = $("video");
const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
const teaching = { heading: null, pointing: null, undo: false };
let fix = null;
let framedAt = -Infinity;
let last = {};
let lifting;

function complain(what) {
  return (error) => say($("#problem"), `No ${what}: ${error.message}. Allow it in the browser's settings.`);
}

async function openCamera() {
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
  const noteFrame = () => {
    framedAt = performance.now();
    video.requestVideoFrameCallback(noteFrame);
  };
  video.requestVideoFrameCallback(noteFrame);
  await video.play();
}

/** Watching gives nothing while the phone stands still, so it is also asked every second. */
function openLocation() {
  const keep = (position) => (fix = position);
  const options = { enableHighAccuracy: true, maximumAge: 1000 };
  navigator.geolocation.watchPosition(keep, (error) => error.code === error.PERMISSION_DENIED && complain("location")(error), options);
  setInterval(() => navigator.geolocation.getCurrentPosition(keep, null, { ...options, timeout: 1000 }), 1000);
}

/** The middle of the picture, as the page shows it, or nothing if the camera has frozen. */
function picture() {
  if (performance.now() - framedAt > 400) return null;
  const scale = Math.max(canvas.width / video.videoWidth, canvas.height / video.videoHeight);
  const [width, height] = [video.videoWidth * scale, video.videoHeight * scale];
  canvas.getContext("2d").drawImage(video, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
  return canvas.toDataURL("image/jpeg", 0.8).split(",")[1];
}

function report() {
  const location = fix && {
    lat: fix.coords.latitude,
    lon: fix.coords.longitude,
    accuracy_m: fix.coords.accuracy,
    age_s: (Date.now() - fix.timestamp) / 1000,
  };
  const body = JSON.stringify({ who, jpeg: picture(), location, ...teaching });
  teaching.undo = false;
  return body;
}

function announce(advice) {
  const news = [];
  if (advice.heading !== last.heading) {
    news.push(HEADINGS[advice.heading].words);
    navigator.vibrate?.(HEADINGS[advice.heading].buzz);
  }
  if (advice.direction !== last.direction && DIRECTIONS[advice.direction]) {
    news.push(DIRECTIONS[advice.direction] + (advice.direction === "arrived" ? "" : " ahead"));
  }
  if (!news.length || $("#quiet").ariaPressed === "true") return;
  speechSynthesis.cancel(); // old advice must never queue ahead of a stop
  speechSynthesis.speak(new SpeechSynthesisUtterance(news.join(". ")));
}

function show(advice) {
  const { heading, reason, direction, turn_in_m: metres, attended } = advice;
  const coming = DIRECTIONS[direction] ?? (metres != null && `Keep on for ${Math.round(metres)} m`);
  $("#advice").dataset.heading = heading;
  write($("#arrow"), HEADINGS[heading].arrow);
  write($("#heading"), HEADINGS[heading].words);
  write($("#detail"), [direction !== "arrived" && reason, coming].filter(Boolean).join(" · "));
  write($("#notice"), advice.notice ?? last.notice ?? "");
  $("#undo").disabled = !advice.lesson;
  mark(attended?.place, attended?.type);
  announce(advice);
  last = advice;
}

function point(event) {
  const type = $("#name").value.normalize().trim();
  if (!type || !event.buttons) return;
  teaching.pointing = { place: placeAt($("#view"), event), type };
  clearTimeout(lifting);
}

/** A tap is over before a frame is sent, so it lasts a little longer than the finger. */
function lift() {
  clearTimeout(lifting);
  lifting = setTimeout(() => (teaching.pointing = null), 400);
}

for (const type of ["pointerdown", "pointermove"]) $("#view").addEventListener(type, point);
for (const type of ["pointerup", "pointercancel", "pointerleave"]) $("#view").addEventListener(type, lift);
for (const button of $("#teach").children) {
  const hold = (held) => () => {
    teaching.heading = held ? button.dataset.heading : null;
    button.ariaPressed = held;
  };
  holdable(button, hold(true), hold(false));
}
$("#undo").addEventListener("click", () => {
  teaching.undo = last.lesson.startsWith("phone:") || confirm(`Take back “${last.lesson}”? There is no redo.`);
});
$("#quiet").addEventListener("click", () => ($("#quiet").ariaPressed = $("#quiet").ariaPressed !== "true"));

// Browsers allow speech and vibration only after a touch.
$("#start").addEventListener("click", async () => {
  const { needs } = await call("state");
  $("#welcome").hidden = true;
  $("#walking").hidden = false;
  navigator.wakeLock?.request().catch(() => {});
  if (needs.camera) openCamera().catch(complain("camera"));
  if (needs.location) openLocation();
  for (; ; await pause(EVERY_MS)) {
    const unanswered = () => ({ heading: "stop", reason: "Toddle is not answering" });
    show(await call("walk", { body: report(), waitMs: PATIENCE_MS }).catch(unanswered));
  }
});
