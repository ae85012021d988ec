"use strict";

const [form, text, slider, shown, message, graph] = ["form", "#text", "#threshold", "output", "#status", "#graph"].map(
  (selector) => document.querySelector(selector),
);
const parameters = {}; // Until the slider moves, the model's own threshold holds, unrounded.
let submitted = null;

const wanted = () => JSON.stringify({ inputs: submitted, parameters });

// One request at a time: a dragged slider asks again only for where it is by then.
async function refresh() {
  if (submitted === null || graph.ariaBusy === "true") return;
  graph.ariaBusy = "true";
  tell("Reading…");
  let body, answer;
  while (body !== wanted()) answer = await ask((body = wanted()));
  graph.innerHTML = answer.html ?? ""; // The server has escaped the text.
  graph.ariaBusy = "false";
  tell(answer.error ?? "Each number estimates the chance that the item is exactly right.", "error" in answer);
}

async function ask(body) {
  try {
    return await (await fetch("view", { method: "POST", headers: { "Content-Type": "application/json" }, body })).json();
  } catch {
    return { error: "The server didn't answer. Is it still running?" };
  }
}

function tell(words, isError = false) {
  message.textContent = words;
  message.classList.toggle("error", isError);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submitted = text.value;
  refresh();
});
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
slider.addEventListener("input", () => {
  parameters.threshold = slider.valueAsNumber;
  shown.value = slider.valueAsNumber.toFixed(2);
  refresh();
});
