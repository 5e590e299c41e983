// Choosing the goal, by name or by touching the map.

import { $, ask, call, fill, say, stamp, write } from "./page.js";
import { followWalker, handleMap } from "./walk-map.js";

const dialog = $("#search");
const status = $("[role=status]", dialog);
const unanswered = () => ({ error: "Toddle is not answering. Try again" });

export const distance = (metres) => (metres < 995 ? `${Math.round(metres / 5) * 5} m` : `${(metres / 1000).toFixed(1)} km`);
export const sentence = (text) => text.replace(/^./, (it) => it.toUpperCase()).replace(/\.?$/, ".");

async function aim(goal) {
  const { error } = await call("goal", { body: JSON.stringify(goal), waitMs: 30000 }).catch(unanswered);
  say(status, error && sentence(error));
  if (error) return dialog.open || dialog.showModal();
  dialog.close();
  followWalker();
}

function entry() {
  const item = stamp("entry");
  write($("button", item), "Walk here");
  $("button", item).addEventListener("click", () => aim(item.goal));
  return item;
}

$("form", dialog).addEventListener("submit", async (event) => {
  event.preventDefault();
  const { places = [], error } = await call("places", { query: { text: $("input", dialog).value }, waitMs: 30000 }).catch(unanswered);
  say(status, error ? sentence(error) : !places.length && "The map has no place of that name. Try fewer letters, or touch the map.");
  fill($(".list", dialog), places, entry, (item, { name, at, far_m: far }) => {
    item.goal = { text: at, name };
    write($("span", item), name);
    write($("small", item), far ? `${distance(far)} away` : "");
  });
});

$("#choose").addEventListener("click", () => {
  say(status, "");
  dialog.showModal();
  $("input", dialog).select();
});

handleMap(async ([east_m, north_m]) => (await ask("Make the spot that you touched your goal?", "Walk here")) && aim({ east_m, north_m }));
