// The phone's camera, location and wake lock. Each is asked for again until it works.

import { $ } from "./page.js";

const [FROZEN_MS, QUIET_MS, RETRY_MS, VAGUE_M] = [400, 1200, 3000, 35];

const video = $("video");
const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
let framedAt = -Infinity;
let [fix, fixedAt] = [null, -Infinity];

/** What is wrong with each, and what to do about it. */
export const troubles = { camera: "", location: "" };

/** Run a job every so often while the page shows, and at once when it comes back. */
function keepTrying(job, everyMs) {
  let busy = false;
  const attempt = async () => {
    if (busy || document.hidden) return;
    busy = true;
    await job().finally(() => (busy = false));
  };
  document.addEventListener("visibilitychange", attempt);
  setInterval(attempt, everyMs);
  attempt();
}

function noteFrame() {
  framedAt = performance.now();
  video.requestVideoFrameCallback(noteFrame);
}

export function keepCamera() {
  video.requestVideoFrameCallback(noteFrame);
  keepTrying(async () => {
    if (performance.now() - framedAt < RETRY_MS / 2) return;
    video.srcObject?.getTracks().forEach((track) => track.stop());
    try {
      video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } });
      video.play().catch(() => {}); // then no frame comes, and it is opened again
      troubles.camera = "";
    } catch ({ name }) {
      const remedies = { NotAllowedError: "is blocked. Allow it in the browser's settings for this page", NotFoundError: "was not found" };
      troubles.camera = `The camera ${remedies[name] ?? "is busy. Close the app that uses it"}.`;
    }
  }, RETRY_MS);
}

/** A watch is silent while the phone stands still, and ends at a refusal. So then it asks anew. */
export function keepLocation() {
  const options = { enableHighAccuracy: true, maximumAge: 500 };
  let watch = null;
  const keep = (position) => {
    [fix, fixedAt] = [position, performance.now()];
    watch ??= navigator.geolocation.watchPosition(keep, fail, options);
    const metres = Math.round(fix.coords.accuracy / 10) * 10;
    const vague = `Your location is only good to about ${metres} m. Go outside, and turn on precise location.`;
    troubles.location = fix.coords.accuracy > VAGUE_M ? vague : "";
  };
  const fail = (error) => {
    if (error.code === error.PERMISSION_DENIED) troubles.location = "Location is blocked. Allow it in the browser's settings for this page.";
  };
  const ask = (done) => navigator.geolocation.getCurrentPosition(done, done, { ...options, timeout: 10000 });
  keepTrying(async () => {
    if (performance.now() - fixedAt < QUIET_MS) return;
    navigator.geolocation.clearWatch(watch);
    watch = null;
    const reply = await new Promise(ask);
    (reply.coords ? keep : fail)(reply);
  }, QUIET_MS / 3);
}

export function keepAwake() {
  let lock = null;
  keepTrying(async () => {
    if (!lock || lock.released) lock = await navigator.wakeLock?.request().catch(() => null);
  }, RETRY_MS);
}

/** The middle of the picture, as the page shows it, or nothing if the camera has frozen. */
export function picture() {
  if (performance.now() - framedAt > FROZEN_MS || !video.videoWidth) return null;
  const scale = Math.max(canvas.width / video.videoWidth, canvas.height / video.videoHeight);
  const [width, height] = [video.videoWidth * scale, video.videoHeight * scale];
  canvas.getContext("2d").drawImage(video, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
  return canvas.toDataURL("image/jpeg", 0.8).split(",")[1];
}

export function whereabouts() {
  if (!fix) return null;
  const { latitude: lat, longitude: lon, accuracy } = fix.coords;
  return { lat, lon, accuracy_m: accuracy, age_s: (performance.now() - fixedAt) / 1000 };
}
