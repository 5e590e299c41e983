// A card for each zone of choices: what it predicts, and a button to teach or impose each.

import { $, fill, holdable, percent, stamp, write } from "./page.js";
import { letGo, send, show } from "./teacher.js";

const WORDING = {
  thing: {
    title: "Things",
    hint: "Add a name. Put the thing in the box and hold its button, while you turn it about. Teach “nothing” with the box empty.",
    prompt: "A new thing, such as mug",
    leastMs: 1500,
  },
  word: {
    title: "Words",
    hint: "Add a word. Hold its button and say it five times, with pauses. Teach stray noises as “nothing”.",
    prompt: "A new word, such as left",
    leastMs: 2500,
  },
  type: {
    title: "Look for",
    hint: "Choose a kind of thing, and it finds the place. Click the picture, and it names what is there. Choose again to let it look about.",
  },
  scale: { title: "Scale", hint: "It is global when nothing is worth attending to. Pressing global switches attention off." },
  direction: { title: "Next turning", hint: "Context, as a GPS would give it. It stays until you change it." },
};

const cards = new Map();

function card(zone, facts) {
  const { title = zone, hint = "", prompt = "A new name", leastMs = 1000 } = WORDING[zone] ?? {};
  const element = stamp("zone");
  const naming = Boolean(facts.names) && facts.teachable;
  const names = new Set(naming ? ["nothing"] : []);
  const input = $("input", element);
  element.dataset.zone = zone;
  write($(".title", element), title);
  write($(".hint", element), hint);
  $(".choices", element).classList.toggle("row", !naming);
  $("form", element).hidden = !naming;
  input.placeholder = input.ariaLabel = prompt;

  let added = null;
  $("form", element).addEventListener("submit", (event) => {
    event.preventDefault();
    added = input.value.normalize().trim().replace(/\s+/g, " ");
    if (added) names.add(added);
    input.value = "";
  });

  function button() {
    const choice = stamp("choice");
    const teach = () => show(zone, choice.choice, leastMs);
    const impose = () => send({ do: "impose", values: { [zone]: choice.ariaPressed === "true" ? null : choice.choice } });
    holdable(choice, facts.teachable ? teach : impose, letGo);
    return choice;
  }

  function update(facts, aside) {
    const votes = new Map(facts.names);
    for (const name of votes.keys()) names.add(name);
    const choices = facts.names ? [...names].map((name) => [name, name]) : [...facts.choices.entries()];
    write($(".aside", element), aside);
    element.hidden = !naming && !choices.length;
    fill($(".choices", element), choices, button, (choice, [value, name]) => {
      const share = votes.get(name) ?? 0;
      choice.choice = value;
      choice.ariaPressed = value === (facts.taught ?? facts.imposed);
      choice.classList.toggle("winner", value === facts.predicted);
      write($(".name", choice), name);
      write($(".share", choice), value === facts.taught ? "learning…" : share && naming ? percent(share) : "");
      $(".fill", choice).style.width = percent(share);
      if (name === added) {
        choice.focus();
        added = null;
      }
    });
  }

  $("#zones").append(element);
  return update;
}

function verdict(zone, facts, skills) {
  const novelty = skills[`${zone}s`]?.novelty;
  if (novelty == null) return "";
  const heard = zone === "word" ? `heard ${facts.predicted ?? "no word that it knows"} · ` : "";
  return `${heard}novelty ${percent(Math.min(novelty, 1))}`;
}

export function showZones({ zones, skills }) {
  for (const [zone, facts] of Object.entries(zones)) {
    if (!facts.names && !facts.choices) continue;
    if (!cards.has(zone)) cards.set(zone, card(zone, facts));
    cards.get(zone)(facts, verdict(zone, facts, skills));
  }
  document.querySelectorAll(".choice kbd").forEach((key, place) => write(key, place < 9 ? `${place + 1}` : ""));
}
