// Who is driving, and a gauge for each of the body's actions.

import { $, fill, percent, stamp, write } from "./page.js";
import { hands, steered } from "./teacher.js";

export const signed = (value) => (typeof value === "number" ? `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}` : value);

function driver({ motors, mode, reason, driver: who }) {
  if (mode === "dream") return "dreaming";
  if (!motors) return "no motors";
  return reason ? "stopped" : { teacher: "a teacher drives", network: "it drives" }[who] ?? "not taught to drive yet";
}

function status({ motors, mode, reason, driver: who, lessons, skills, held }) {
  if (mode === "dream") return "Its senses are cut. Press Go to wake it.";
  if (!motors) return "";
  if (reason) return reason;
  const doing = (state) => who === "network" && Object.values(skills).some((skill) => skill.state === state);
  if (doing("obeying")) return `It does what “${held.word ?? held.thing}” has come to mean.`;
  if (doing("seeking")) return "It goes to the thing that was named.";
  if (who === "teacher" && (held.word ?? held.thing)) return `What you do now is what “${held.word ?? held.thing}” comes to mean.`;
  if (mode === "practise") return `It learns from its own driving${lessons.at(-1)?.source === "practice" ? `, as lesson ${lessons.at(-1).number}` : ""}.`;
  return who ? "" : "Drive it for a while, and then let go.";
}

/** An action that the keys do not work gets a slider, which teaches for as long as it is held. */
function gauge() {
  const element = stamp("gauge");
  const slider = $("input", element);
  slider.addEventListener("input", () => hands.sliders.set(element.action, slider.valueAsNumber));
  for (const end of ["pointerup", "pointercancel", "keyup", "blur"]) slider.addEventListener(end, () => hands.sliders.delete(element.action));
  return element;
}

export function showDriving(state) {
  const spans = Object.entries(state.actions).filter(([, { span }]) => span);
  const keyed = steered(state.actions);
  $("#driving").hidden = $("#keys").hidden = !Object.keys(state.actions).length;
  $(".pad").hidden = !state.motors || !keyed.length;
  write($("#driver"), `${driver(state)} · speed cap ${percent(state.top_speed)}`);
  write($("#halt"), status(state));
  for (const button of $(".pad").children) button.ariaPressed = hands.ways.has(button.dataset.way);
  fill($("#gauges"), spans, gauge, (element, [name, { span: [min, max] }]) => {
    const { predicted, confidence } = state.zones[name];
    const along = (value) => percent((value - min) / (max - min));
    element.action = name;
    write($(".name", element), name);
    write($(".value", element), state.mode === "dream" ? "" : predicted == null ? "not taught" : `${signed(predicted)} · ${percent(confidence)} sure`);
    Object.assign($(".own", element), { hidden: predicted == null }).style.left = along(predicted ?? 0);
    $(".motor", element).style.left = along(state.drive[name]);
    const slider = Object.assign($("input", element), { min, max, ariaLabel: name, hidden: !state.motors || keyed.includes(name) });
    if (!hands.sliders.has(name)) slider.value = state.drive[name];
  });
}
