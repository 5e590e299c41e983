// Asks for the state some fifteen times a second, and shows it.

import { listen } from "./controls.js";
import { $, call, fill, mark, pause, percent, say, stamp, write } from "./page.js";
import { hands, keepTeaching, who } from "./teacher.js";
import { showZones } from "./zones.js";

const REFRESH_MS = 60;

const signed = (value) => (typeof value === "number" ? `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}` : value);
const trouble = (device) => device?.fault && `${device.name}: ${device.fault}`;
const drivingSkill = ({ skills }) => skills.campus ?? skills.tub;

function showHeader(state) {
  write($("#brain"), state.brain);
  write($("#neurons"), `${state.neurons.toLocaleString()} of ${state.capacity.toLocaleString()}`);
  write($("#rate"), `${state.rate_hz.toFixed(0)} Hz`);
  $("#freeze").ariaPressed = state.frozen;
  $("#stop").hidden = $("#go").hidden = !state.motors;
  $("#go").disabled = !state.stopped;
  $("#other").hidden = !state.holder || state.holder === who;
  write($("#other span"), `${state.holder} has control.`);
  say($("#notices"), state.notices.join(" "));
  say($("#offline"), state.age_s > 1 && "The loop has stalled, so the motors are stopped.");
}

function showSight(state) {
  const [camera, box, thing] = [$("#camera"), $("#box"), state.zones.thing];
  $("#sight").hidden = !thing && !drivingSkill(state);
  camera.hidden = !state.camera;
  if (state.camera) camera.src = state.camera;
  const fault = trouble(state.devices.camera) ?? "No picture";
  say($("#no-camera"), !state.camera && `${fault}. It is picked up when it returns, and “toddle doctor” can help.`);
  box.hidden = !state.camera || !state.box;
  box.style.width = `${state.box * Math.min(camera.width, camera.height)}px`;
  box.classList.toggle("teaching", thing?.taught != null);
  mark(state.zones.place?.predicted, state.zones.type?.predicted);
  camera.dataset.place = state.zones.place ? (state.zones.place.imposed ?? "") : "none";
  const strange = drivingSkill(state)?.state === "strange" && state.motors;
  say($("#headline"), state.camera && (strange ? "Strange scene: stopped" : state.neurons && thing?.predicted));
}

function showHearing({ skills, devices, cochleagram }) {
  $("#hearing").hidden = !skills.words;
  const fault = trouble(devices.microphone);
  write($("#ear"), fault || (skills.words?.state === "free" ? "hearing something" : "listening"));
  $("#cochleagram").hidden = Boolean(fault) || !cochleagram;
  if (cochleagram) $("#cochleagram").src = cochleagram;
}

function showDriving(state) {
  const skill = drivingSkill(state);
  $("#driving").hidden = !skill;
  if (!skill) return;
  hands.topSpeed = state.top_speed;
  $(".pad").hidden = !state.motors;
  const teacher = state.zones.steering.taught != null;
  const dreaming = state.mode === "dream";
  const driver = state.stopped ? "stopped" : teacher ? "a teacher drives" : "it drives";
  write($("#driver"), dreaming ? "dreaming" : `${driver} · novelty ${percent(Math.min(skill.novelty ?? 1, 1))} · speed cap ${percent(state.top_speed)}`);
  say($("#halt"), dreaming ? "Its senses are cut. Press Go to wake it." : state.motors && state.stopped);
  for (const button of $(".pad").children) button.ariaPressed = hands.ways.has(button.dataset.way);
  fill($("#gauges"), Object.entries(state.drive), () => stamp("gauge"), (gauge, [zone, motor]) => {
    const { predicted, confidence } = state.zones[zone];
    write($(".name", gauge), zone);
    write($(".value", gauge), dreaming ? "" : predicted == null ? "not taught" : `${signed(predicted)} · ${percent(confidence)} sure`);
    $(".own", gauge).style.left = percent(((predicted ?? 0) + 1) / 2);
    $(".motor", gauge).style.left = percent((motor + 1) / 2);
  });
}

function showForesight({ expected, mode }) {
  $("#foresight").hidden = !expected && mode !== "dream";
  if (expected) $("#expected").src = expected;
  for (const name of ["practise", "dream"]) $(`#${name}`).ariaPressed = mode === name;
}

function showWhy({ why }) {
  if ($("#pause").ariaPressed === "true") return;
  const rows = Object.values(why).filter((memories) => memories.length);
  $("#no-why").hidden = rows.length > 0;
  fill($("#why"), rows, () => document.createElement("div"), (row, memories) =>
    fill(row, memories, () => stamp("memory"), (figure, memory) => {
      const { thing, word, type, steering } = memory.says;
      $("img", figure).src = memory.picture;
      write($("b", figure), thing ?? word ?? type ?? (steering == null ? "" : `steer ${signed(steering)}`));
      write($(".neuron", figure), `neuron ${memory.neuron} · ${percent(memory.share)}`);
      write($(".lesson", figure), `from lesson ${memory.lesson}`);
      figure.title = memory.source;
    }),
  );
}

function showLessons({ lessons, undoable }) {
  $("#undo").disabled = !undoable;
  const latest = lessons.at(-1);
  Object.assign($("#undo").dataset, { old: Date.parse(latest?.time) < performance.timeOrigin - 1000, name: latest?.source });
  $("#no-lessons").hidden = lessons.length > 0;
  fill($("#lessons"), [...lessons].reverse(), () => document.createElement("li"), (item, { lesson, time, source }) => {
    item.value = lesson;
    write(item, `${source.replace(/^console-\w+: /, "")} · ${new Date(time).toLocaleTimeString()}`);
  });
}

listen();
keepTeaching();
for (; ; await pause(REFRESH_MS)) {
  const state = await call("state", { query: { pictures: 1 } }).catch(() => null);
  if (!state) say($("#offline"), "Toddle is not answering. If you started it again, open the new address that it printed.");
  else for (const part of [showHeader, showSight, showHearing, showDriving, showForesight, showZones, showWhy, showLessons]) part(state);
}
