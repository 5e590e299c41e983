// Asks for the state some fifteen times a second, and shows it.

import { listen } from "./controls.js";
import { showDriving, signed } from "./driving.js";
import { showLessons } from "./lessons.js";
import { $, call, fill, mark, pause, percent, plain, say, stamp, write } from "./page.js";
import { dropEverything, keepTeaching, latest, who } from "./teacher.js";
import { showZones } from "./zones.js";

const REFRESH_MS = 60;
const EDITS = /^(Took out|Restored|Purged|Renamed) /; // this page has said so already

const trouble = (device) => device?.fault && `${device.name}: ${device.fault}`;

function showHeader(state) {
  write($("#brain"), state.brain);
  write($("#neurons"), state.neurons.toLocaleString());
  write($("#rate"), `${state.rate_hz.toFixed(0)} Hz`);
  $("#freeze").ariaPressed = state.frozen;
  $("#stop").hidden = $("#go").hidden = !state.motors;
  $("#go").disabled = !state.stopped;
  $("#other").hidden = !state.holder || state.holder === who;
  write($("#other span"), `${plain(state.holder ?? "")} has control.`);
  const news = state.notices.filter((text) => !(EDITS.test(text) && !$("#done").hidden) && !(state.reason && text.includes(state.reason)));
  say($("#notices"), plain(news.join("\n")));
  say($("#offline"), state.age_s > 1 && "The loop has stalled, so the motors are stopped.");
}

/** Once shown it stays until the page is loaded again, so that the cards below do not move under a finger. */
function showWelcome({ zones, motors, undoable, forgotten }) {
  if (undoable || forgotten.length) return write($("#welcome h2"), "Three ways to teach it");
  $("#welcome").hidden = false;
  write($("#way-things"), zones.thing ? "Add a name below, show it the thing, and hold the name's button." : motors ? "Run it with “--webcam 0” too." : "Run “toddle live” with a webcam.");
  write($("#way-words"), zones.word ? "Add a word below, hold its button, and say it three times." : "Run it with a microphone.");
  write($("#way-driving"), motors ? "Drive with the arrow keys or the buttons for a minute, and then let go." : "Run “toddle live my.brain --camera sim”.");
}

function showSight(state) {
  const [camera, box, { thing, place, type }] = [$("#camera"), $("#box"), state.zones];
  $("#sight").hidden = !Object.values(state.channels).includes("picture");
  camera.hidden = !state.camera;
  if (state.camera) camera.src = state.camera;
  if (camera.naturalWidth) $(".view").style.setProperty("--shape", camera.naturalWidth / camera.naturalHeight);
  const fault = trouble(state.devices.camera) ?? "No picture";
  say($("#no-camera"), !state.camera && `${fault}. It is picked up when it returns, and “toddle doctor” can help.`);
  const twoViews = "webcam" in state.channels;
  const named = thing?.names.length && thing.predicted;
  $("#second").hidden = !twoViews;
  if (state.webcam) $("#webcam").src = state.webcam;
  say($("#gesture"), trouble(state.devices.webcam) || named);
  box.hidden = !state.camera || !state.box || twoViews;
  box.style.width = `${state.box * Math.min(camera.width, camera.height)}px`;
  box.classList.toggle("teaching", thing?.taught != null);
  const held = place?.imposed != null;
  mark(place?.imposed ?? place?.predicted, held ? `${type.predicted ?? "here"} (held)` : type?.predicted);
  $("#mark").classList.toggle("held", held);
  if (place) Object.assign(camera, { tabIndex: 0, title: "Click to make it look there. Or Tab to here, and use the arrows and Enter." });
  const strange = state.motors && !state.stopped && state.reason;
  const missing = type?.imposed != null && place.predicted == null && `No ${type.imposed} in view`;
  say($("#headline"), state.camera && (strange ? "Strange scene: stopped" : missing || (!twoViews && named)));
}

function showHearing({ zones, skills, devices, cochleagram }) {
  $("#hearing").hidden = !zones.word;
  const fault = trouble(devices.microphone);
  write($("#ear"), fault || (skills.words?.state === "free" ? "hearing something" : "listening"));
  $("#cochleagram").style.visibility = fault || !cochleagram ? "hidden" : "";
  if (cochleagram) $("#cochleagram").src = cochleagram;
}

function showReadings({ readings }) {
  $("#readings").hidden &&= !Object.keys(readings).length;
  fill($("#readings div"), Object.entries(readings), () => stamp("reading"), (figure, [name, values]) => {
    const [low, high] = [Math.min(0, ...values), Math.max(...values)];
    const height = (value) => 19 - (18 * (value - low)) / (high - low || 1);
    const steps = values.flatMap((value, n) => [n, n + 1].map((edge) => `${(100 * edge) / values.length},${height(value)}`));
    $("polyline", figure).setAttribute("points", steps.join(" "));
    write($("figcaption", figure), values.length > 4 ? `${name}, up to ${high.toPrecision(3)}` : `${name}: ${values.map(signed).join(", ")}`);
  });
}

function showForesight({ expected, mode }) {
  $("#foresight").hidden &&= !expected;
  if (expected) $("#expected").src = expected;
  for (const name of ["practise", "dream"]) $(`#${name}`).ariaPressed = mode === name;
}

function showWhy({ why, skills }) {
  if ($("#pause").ariaPressed === "true") return;
  const rows = Object.values(why).filter((memories) => memories.length);
  const unsure = rows.length && Object.values(skills).some(({ state }) => state === "unknown" || state === "strange");
  write($("#no-why"), unsure ? "These are the nearest memories, and none is near enough." : "The memories that win show here, with the lessons that made them.");
  fill($("#why"), rows, () => document.createElement("div"), (row, memories) =>
    fill(row, memories, () => stamp("memory"), (figure, memory) => {
      const { thing, word, type, stage, ...actions } = memory.says;
      const [action, value] = Object.entries(actions)[0] ?? [];
      $("img", figure).src = memory.picture;
      figure.classList.toggle("meaning", /_by_(word|thing)$/.test(memory.area));
      write($("b", figure), thing ?? word ?? type ?? (action ? `${action} ${signed(value)}` : ""));
      write($(".neuron", figure), `${percent(memory.share)} of the vote`);
      write($(".lesson", figure), `from lesson ${memory.lesson}`);
      figure.title = `${plain(memory.source)}, neuron ${memory.neuron}`;
    }),
  );
}

function showSilence({ refused }) {
  dropEverything();
  say($("#offline"), refused ? "Toddle was started again. Open the new address that it printed." : "Toddle is not answering. It may have ended.");
  for (const id of ["driver", "rate", "ear"]) write($(`#${id}`), "not connected");
  for (const id of ["halt", "headline"]) write($(`#${id}`), "");
  $("#headline").hidden = $("#mark").hidden = true;
}

const PARTS = [showHeader, showWelcome, showSight, showHearing, showDriving, showReadings, showForesight, showZones, showWhy, showLessons];

listen();
keepTeaching();
for (; ; await pause(REFRESH_MS)) {
  const state = await call("state", { query: { pictures: 1 } }).catch(showSilence);
  if (!state) continue;
  latest.state = state;
  for (const part of PARTS) part(state);
}
