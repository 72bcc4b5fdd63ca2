// Shows the script's JSON as steps, and writes each change back. The server checks it, as it does the API's.
import "./play.js";

const editor = document.querySelector("#script-editor");
const json = editor.querySelector("[name=script]");
const list = editor.querySelector(".steps");
const statement = json.form.elements.statement;
const examples = JSON.parse(editor.querySelector("#example-scripts").textContent);
const NOT_QUESTIONS = ["say", "key", "repeat", "read"];

const partsOf = (row) => Object.fromEntries([...row.querySelectorAll("[data-part]")].map((each) => [each.dataset.part, each]));

function add(step) {
  list.append(editor.querySelector("template").content.cloneNode(true));
  const { kind, text, id, equals } = partsOf(list.lastElementChild);
  kind.value = step.answer ?? NOT_QUESTIONS.find((name) => name in step);
  [text.value, id.value, equals.value] = [step.ask ?? step[kind.value] ?? "", step.id ?? "", step.equals ?? ""];
  return kind;
}

function show(steps) {
  list.replaceChildren();
  steps.forEach(add);
  save();
}

function offer(input, wanted) {
  input.disabled = input.closest("label, .field").hidden = !wanted;
}

function stepOf(row, index) {
  const { kind, text, id, equals } = partsOf(row);
  const isQuestion = !NOT_QUESTIONS.includes(kind.value);
  row.querySelector("legend").textContent = `Step ${index + 1}`;
  row.querySelector("[data-do=up]").hidden = index === 0;
  offer(id, isQuestion);
  offer(equals, kind.value === "key");
  id.required = kind.value === "yes_or_no";
  if (isQuestion) return { ask: text.value, answer: kind.value, id: id.value || undefined };
  return { [kind.value]: text.value, equals: equals.disabled ? undefined : equals.value };
}

function save() {
  const steps = [...list.children].map(stepOf);
  json.value = steps.length ? JSON.stringify(steps) : "";
  offer(statement, !steps.length);
  for (const part of editor.querySelectorAll("[data-when]")) part.hidden = part.dataset.when !== (steps.length ? "script" : "statement");
  json.dispatchEvent(new Event("input", { bubbles: true }));
}

// Each returns the row that should have the focus, if any.
const ACTIONS = {
  add: () => add({ say: "" }).closest("li"),
  example: (row, name) => (show(examples[name]), list.firstElementChild),
  clear: () => (confirm("Discard every step?") ? list.replaceChildren() : list.firstElementChild),
  up: (row) => (row.previousElementSibling.before(row), row),
  remove: (row) => {
    const neighbour = row.nextElementSibling ?? row.previousElementSibling;
    row.remove();
    return neighbour;
  },
};

editor.addEventListener("click", ({ target }) => {
  if (!target.dataset.do) return;
  const row = ACTIONS[target.dataset.do](target.closest("li"), target.value);
  save();
  (row ? partsOf(row).kind : statement).focus();
});
list.addEventListener("input", save);
addEventListener("pageshow", () => show(JSON.parse(json.value || "null") ?? [])); // by then Back has refilled it
