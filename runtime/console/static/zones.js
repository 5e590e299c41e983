// A card for each zone of choices: what it predicts, and a button to teach or impose each.

import { album } from "./lessons.js";
import { $, ask, fill, holdable, pause, percent, say, stamp, tidy, write } from "./page.js";
import { complain, latest, letGo, send, show, who } from "./teacher.js";

const WORDING = {
  thing: {
    title: "Things",
    hint: "Add a name. Hold the thing up, and then hold its button for five seconds while you turn it. Teach “nothing” with the picture empty.",
    prompt: "A new thing, such as mug",
    leastMs: 1500,
    alike: "looks",
  },
  word: {
    title: "Words",
    hint: "Add a word. Hold its button and say it three to five times, with pauses. Teach any sound that it mistakes for a word as “nothing”.",
    prompt: "A new word, such as left",
    leastMs: 2500,
    alike: "sounds",
  },
  type: {
    title: "Look for",
    hint: "Choose a kind of thing, and it finds the place. Or click the picture, and it names what is there. Choose the same again to let it look about.",
  },
  touch: {
    title: "Name what it looks at",
    hint: "Click a thing in the picture, and then its name here, or “nothing”. Or click a thing and say a word that it knows, and that word will send it there.",
    prompt: "A new kind of thing, such as bench",
  },
  scale: {
    title: "What it heeds",
    hint: "Choose the whole view to make it ignore single things.",
    names: { global: "the whole view", local: "one thing" },
  },
  direction: { title: "Next turning", hint: "What a GPS would tell it. It stays until you change it." },
};
const TOUCH_MS = 350;

const cards = new Map();
const folded = (name) => name.toLocaleLowerCase();

// By zone, the names in the order in which they were added, and each name's key. They outlast a reload.
let kept;
const keep = () => localStorage.setItem(`toddle:${latest.state.brain}`, JSON.stringify(kept));

function keyOf(id) {
  if (!(id in kept.keys)) {
    kept.keys[id] = [..."1234567890"].find((digit) => !Object.values(kept.keys).includes(digit)) ?? "";
    keep();
  }
  return kept.keys[id];
}

/** A thumb that rested and then scrolled meant to teach nothing. */
async function takeBackSlip(before) {
  await pause(400);
  const lesson = latest.state.lessons.at(-1);
  if (lesson && lesson.number > before && lesson.source.startsWith(`${who}:`)) send({ do: "forget", lesson: lesson.number });
}

/** The card "touch" teaches the zone "type", at the place that is held. */
function card(id, { names: votes, teachable, fixed }) {
  const zone = id === "touch" ? "type" : id;
  const { title = zone, hint = "", prompt = "A new name", leastMs = 300, alike, names: wording = {} } = WORDING[id] ?? {};
  const element = stamp("zone");
  const naming = Boolean(votes) && teachable && !fixed;
  const names = naming ? (kept.names[zone] ??= ["nothing"]) : [];
  const input = $("input", element);
  let taught = new Set();
  element.dataset.zone = id;
  write($(".title", element), title);
  write($(".hint", element), hint || (teachable ? "Hold one to do it, and to teach it." : ""));
  $(".choices", element).classList.toggle("row", !naming);
  $("form", element).hidden = !naming;
  input.placeholder = input.ariaLabel = prompt;

  // The focus stays in the field, so that the next name can be typed straight away.
  $("form", element).addEventListener("submit", (event) => {
    event.preventDefault();
    const name = tidy(input.value);
    const same = names.find((known) => folded(known) === folded(name));
    if (same) complain(`It already has “${same}”.`);
    else if (name) names.push(name);
    input.value = "";
    keep();
  });

  function replace(old, name) {
    if (name) kept.keys[`${zone}/${name}`] = kept.keys[`${zone}/${old}`];
    delete kept.keys[`${zone}/${old}`];
    if (name && names.includes(name)) names.splice(names.indexOf(name), 1);
    if (names.includes(old)) names.splice(names.indexOf(old), 1, ...(name ? [name] : []));
    keep();
  }

  async function edit(old, command, name) {
    if (taught.has(old)) {
      if (!(await send(command))) return;
      await pause(300); // until the state no longer has the old name
    }
    replace(old, name);
  }

  function entry() {
    const row = stamp("choice");
    const choice = $(".choice", row);
    let held, before, began;
    const teach = () => {
      const beside = id === "touch" ? { place: latest.state.zones.place.imposed } : {};
      if (beside.place === null) return complain("Click the thing in the picture first.");
      [held, before, began] = [row.value, latest.state.lessons.at(-1)?.number ?? 0, performance.now()];
      show(zone, held, leastMs, beside);
    };
    const release = (scrolled) => {
      letGo(held, { atOnce: scrolled });
      if (scrolled && performance.now() - began < 1000) takeBackSlip(before);
    };
    const impose = () => send({ do: "impose", values: { [zone]: choice.ariaPressed === "true" ? null : row.value } });
    if (teachable) holdable(choice, teach, release, { touchMs: TOUCH_MS, tapped: () => complain("Keep your finger on it to teach.") });
    else choice.addEventListener("click", impose), choice.addEventListener("keydown", ({ isTrusted }) => isTrusted || impose());
    $(".rename", row).addEventListener("click", async () => {
      const [old, name] = [row.value, await ask(`A new name for “${row.value}”`, "Rename", row.value)];
      if (name && names.some((other) => other !== old && folded(other) === folded(name))) complain(`It already has “${name}”.`);
      else if (name && name !== old) edit(old, { do: "rename", old, new: name }, name);
    });
    $(".remove", row).addEventListener("click", async () => {
      const name = row.value;
      if (!taught.has(name) || (await ask(`Forget every lesson that taught “${name}”, with all else that those taught?`, "Forget"))) edit(name, { do: "forget", name });
    });
    return row;
  }

  function update(facts, state) {
    const shares = new Map(facts.names);
    taught = new Set(shares.keys());
    for (const name of naming ? taught : []) {
      const place = names.findIndex((known) => known === name || (!taught.has(known) && folded(known) === folded(name)));
      names[place < 0 ? names.length : place] = name;
    }
    const listed = facts.names ? (naming ? names : [...taught]).map((name) => [name, name]) : [...facts.choices.entries()];
    write($(".aside", element), verdict(zone, facts, state));
    element.hidden = !listed.length;
    fill($(".choices", element), listed, entry, (row, [value, name]) => {
      const [choice, share, like] = [$(".choice", row), shares.get(name) ?? 0, album.alike[zone]?.[name]];
      const learning = zone === "word" ? (state.takes ? `${state.takes} heard` : "listening…") : "learning…";
      row.value = value;
      choice.ariaPressed = value === (facts.taught ?? facts.imposed);
      choice.classList.toggle("winner", value === facts.predicted);
      write($("kbd", row), id === "touch" ? "" : keyOf(`${zone}/${name}`));
      write($(".name", row), wording[name] ?? name);
      write($(".share", row), value === facts.taught ? learning : share >= 0.005 && naming ? percent(share) : "");
      $(".fill", row).style.width = percent(share);
      for (const verb of ["rename", "remove"]) {
        Object.assign($(`.${verb}`, row), { hidden: !naming, disabled: name === "nothing", title: `${verb} this name`, ariaLabel: `${verb} this name` });
      }
      say($(".alike", row), alike && like && taught.has(like) && `This ${alike} very like “${like}”. If that is a slip, forget its lesson.`);
      const pictures = (taught.has(name) && album.examples[zone]?.[name]) || [];
      fill($(".examples", row), pictures, () => Object.assign(new Image(), { alt: "" }), (image, src) => image.src === src || (image.src = src));
    });
  }

  $("#zones").append(element);
  return update;
}

function verdict(zone, { predicted, names }, { skills }) {
  if (zone === "word") return predicted ? `heard “${predicted}”` : "";
  return zone === "thing" && names.length && skills.things?.state === "unknown" ? "like nothing that it knows" : "";
}

export function showZones(state) {
  kept ??= JSON.parse(localStorage.getItem(`toddle:${state.brain}`)) ?? { names: {}, keys: {} };
  const { type, place } = state.zones;
  const touch = type && place && { touch: { ...type, teachable: true, imposed: null } };
  for (const [zone, facts] of Object.entries({ ...state.zones, ...touch })) {
    if (!facts.names && !facts.choices) continue;
    if (!cards.has(zone)) cards.set(zone, card(zone, facts));
    cards.get(zone)(facts, state);
  }
}
