// The list of lessons, and the ways to take them out and put them back.

import { $, ask, call, fill, plain, stamp, write } from "./page.js";
import { dropEverything, latest, send, who } from "./teacher.js";

export const album = { lessons: [], forgotten: [], examples: {}, alike: {} };
let edition = null;
let undoneAt = -Infinity;

const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** It asks first, unless the lesson is this page's own and the last undo was a while ago. */
export async function undo() {
  const { number, source, time } = latest.state.lessons.at(-1);
  const hasty = performance.now() - undoneAt < 1500;
  dropEverything();
  if ((hasty || !source.startsWith(`${who}:`)) && !(await ask(`Take out lesson ${number}, ${plain(source)}, of ${when(time)}?`, "Take it out"))) return;
  undoneAt = performance.now();
  send({ do: "forget", lesson: number });
}

function row() {
  const item = stamp("lesson");
  $("button", item).addEventListener("click", (event) => event.detail < 2 && send(item.command));
  return item;
}

export async function showLessons(state) {
  $("#undo").disabled = !state.undoable;
  if (state.edition === edition) return;
  edition = state.edition;
  Object.assign(album, await call("album").catch(() => (edition = null)));
  const all = [...album.lessons, ...album.forgotten].sort((a, b) => b.number - a.number);
  $("#purge").hidden = !album.forgotten.length;
  fill($("#lessons"), all, row, (item, lesson) => {
    const gone = album.forgotten.includes(lesson);
    item.command = { do: gone ? "restore" : "forget", lesson: lesson.number };
    item.classList.toggle("forgotten", gone);
    Object.assign($("img", item), { hidden: !lesson.picture }, lesson.picture && { src: lesson.picture });
    write($(".what", item), plain(lesson.source));
    write($("small", item), `Lesson ${lesson.number} · ${when(lesson.time)}`);
    write($("button", item), gone ? "Put back" : "Forget");
  });
}

$("#put-back").addEventListener("click", () => send({ do: "restore" }));
$("#purge").addEventListener("click", async () => {
  const count = album.forgotten.length;
  if (await ask(`Erase ${count} forgotten lesson${count > 1 ? "s" : ""} from the file, with all pictures and sounds? This cannot be undone.`, "Erase")) send({ do: "purge" });
});
