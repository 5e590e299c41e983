// The map: the user's own file, the route and the walker, with north up. Lengths are in metres.

import { $, call } from "./page.js";

const COLOURS = { building: "#2b3441", road: "#4a586b", path: "#73839a", ahead: "#6cb2ff", behind: "#3b5f87", goal: "#ffc15e", label: "#edf1f6", halo: "#181e26" };
const WIDTHS_M = { road: 6, path: 1.2 };
const [FARTHEST, NEAREST, TAP_PX, POINTS_TO_M] = [0.3, 12, 8, 10]; // pixels a metre; then pixels; then metres

const canvas = $("#chart canvas");
const pen = canvas.getContext("2d");
const view = { middle: [0, 0], scale: 1.8, following: true };
const fingers = new Map();
let area = null; // the part of the map that has been fetched
let route = {};
let walker = {};
let [fetching, dragged, drawn] = [false, 0, ""];

const toScreen = ([east, north]) => [canvas.clientWidth / 2 + (east - view.middle[0]) * view.scale, canvas.clientHeight / 2 - (north - view.middle[1]) * view.scale];
const toMetres = (x, y) => [view.middle[0] + (x - canvas.clientWidth / 2) / view.scale, view.middle[1] - (y - canvas.clientHeight / 2) / view.scale];
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** The part of the route from so far along it. */
function onward(fromM) {
  const { line } = route;
  for (let n = 1; n < line.length; n++) {
    const length = apart(line[n - 1], line[n]);
    if (fromM < length) return [line[n - 1].map((it, axis) => it + ((line[n][axis] - it) * Math.max(fromM, 0)) / length), ...line.slice(n)];
    fromM -= length;
  }
  return line.slice(-1);
}

function trace(points) {
  points.forEach((point, n) => pen[n ? "lineTo" : "moveTo"](...toScreen(point)));
}

function stroke(lines, colour, width) {
  pen.beginPath();
  lines.forEach(trace);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" }).stroke();
}

/** Draw a shape about a point of the screen, turned, with a rim that sets it off. */
function stamp([x, y], angle, colour, shape) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  Object.assign(pen, { fillStyle: colour, strokeStyle: COLOURS.halo, lineWidth: 4 });
  if (typeof shape === "string") ["strokeText", "fillText"].forEach((how) => pen[how](shape, 0, 0));
  else ["stroke", "fill"].forEach((how) => pen[how](shape));
  pen.restore();
}

/** Each street is named once, on its longest piece in view that is clear of other names. */
function nameStreets(shapes) {
  Object.assign(pen, { font: "12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const pieces = shapes.filter((it) => it.name).flatMap(({ name, points }) => points.slice(1).map((end, n) => ({ name, a: toScreen(points[n]), b: toScreen(end) })));
  const taken = [[canvas.clientWidth - 26, 50], ...(walker.here ? [toScreen(walker.here)] : [])];
  const named = new Set();
  for (const { name, a, b } of pieces.sort((one, other) => apart(other.a, other.b) - apart(one.a, one.b))) {
    if (named.has(name)) continue;
    const [angle, half] = [Math.atan((b[1] - a[1]) / (b[0] - a[0])) || 0, pen.measureText(name).width / 2];
    for (const share of [0.5, 0.25, 0.75]) {
      const along = (px) => [a[0] + share * (b[0] - a[0]) + px * Math.cos(angle), a[1] + share * (b[1] - a[1]) + px * Math.sin(angle)];
      const spots = [-1, -0.5, 0, 0.5, 1].map((it) => along(it * half));
      const fits = ([x, y]) => x > 8 && y > 8 && x < canvas.clientWidth - 8 && y < canvas.clientHeight - 8 && taken.every((it) => apart(it, [x, y]) > 24);
      if (!spots.every(fits)) continue;
      stamp(along(0), angle, COLOURS.label, name);
      taken.push(...spots);
      named.add(name);
      break;
    }
  }
}

function draw() {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const scene = JSON.stringify([view, walker, route.plan, area?.middle, width, height]);
  if (!width || scene === drawn) return;
  drawn = scene;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  pen.scale(devicePixelRatio, devicePixelRatio);
  const reach = Math.max(width, height) / 2 / view.scale;
  const shapes = (area?.shapes ?? []).filter(({ middle, radius }) => apart(middle, view.middle) < 1.5 * reach + radius);
  const lines = (kind) => shapes.filter((it) => it.kind === kind).map((it) => it.points);
  pen.fillStyle = COLOURS.building;
  for (const outline of lines("building")) {
    pen.beginPath();
    trace(outline);
    pen.fill();
  }
  for (const kind of ["road", "path"]) stroke(lines(kind), COLOURS[kind], Math.max(WIDTHS_M[kind] * view.scale, 1));
  if (route.line) {
    stroke([route.line], COLOURS.behind, 6);
    stroke([onward(walker.progress)], COLOURS.ahead, 6);
  }
  nameStreets(shapes);
  if (route.goal) stamp(toScreen(route.goal), 0, COLOURS.goal, new Path2D("M0 0L-8-14A9.5 9.5 0 1 1 8-14Z"));
  if (!walker.here) return;
  const [here, aim] = [walker.here, route.line && onward(walker.progress + POINTS_TO_M)[0]].map((it) => it && toScreen(it));
  if (aim && apart(here, aim) > 3 * view.scale) stamp(here, Math.atan2(aim[1] - here[1], aim[0] - here[0]), COLOURS.label, new Path2D("M17 0L-10 11L-4 0L-10-11Z"));
  else stamp(here, 0, COLOURS.label, new Path2D("M8 0A8 8 0 1 0-8 0A8 8 0 1 0 8 0"));
}

async function fetchWhatIsNew(plan) {
  if (plan !== route.plan) route = await call("route");
  if (area && apart(area.middle, view.middle) < area.half_m / 3) return;
  const middle = [...view.middle];
  const { shapes, half_m } = await call("map", { query: { east_m: middle[0], north_m: middle[1] }, waitMs: 30000 });
  for (const shape of shapes) {
    shape.middle = shape.points[shape.points.length >> 1];
    shape.radius = shape.points.reduce((most, it) => Math.max(most, apart(it, shape.middle)), 0);
  }
  area = { middle, shapes, half_m };
}

export function showMap({ here, progress_m: progress, plan, restricted }) {
  $("#no-map").hidden = !restricted;
  canvas.hidden = $("#zoom").hidden = restricted;
  if (restricted) return;
  walker = { here: here ?? walker.here, progress };
  if (view.following) view.middle = walker.here ?? route.line?.[0] ?? route.goal ?? view.middle;
  $("#centre").hidden = view.following;
  if (!fetching) {
    fetching = true;
    fetchWhatIsNew(plan).catch(() => {}).finally(() => (fetching = false)); // the next state asks again
  }
  draw();
}

function zoom(times) {
  view.scale = Math.min(Math.max(view.scale * times, FARTHEST), NEAREST);
  draw();
}

/** One finger drags the map, two zoom it, and a tap gives a place to `tapped`. */
export function handleMap(tapped) {
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    dragged = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [was, now] = [fingers.get(event.pointerId), [event.offsetX, event.offsetY]];
    if (!was) return;
    const other = [...fingers.values()].find((it) => it !== was);
    fingers.set(event.pointerId, now);
    if (other) return zoom(apart(now, other) / (apart(was, other) || 1));
    if ((dragged += apart(was, now)) < TAP_PX) return;
    view.following = false;
    view.middle = [view.middle[0] - (now[0] - was[0]) / view.scale, view.middle[1] + (now[1] - was[1]) / view.scale];
    draw();
  });
  for (const type of ["pointerup", "pointercancel"]) canvas.addEventListener(type, (event) => fingers.delete(event.pointerId));
  canvas.addEventListener("click", (event) => dragged < TAP_PX && tapped(toMetres(event.offsetX, event.offsetY)));
  for (const button of document.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => zoom(Number(button.dataset.zoom)));
  $("#centre").addEventListener("click", () => (view.following = true));
}

export const followWalker = () => (view.following = true);
