// The list of a PDF's own fields. Each takes a value, or one of the first signer's answers.
const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

function choices(options) {
  const select = make("select");
  select.append(...options.map(([text, value]) => new Option(text, value)));
  return select;
}

function controlFor(field, takesVariables) {
  const options = field.kind === "checkbox" ? ["Yes", "No"] : field.options;
  if (options.length && !takesVariables) return choices([["As it is", ""], ...options.map((each) => [each, each])]);
  const control = field.is_multiline ? make("textarea", { rows: 2 }) : make("input", { autocomplete: "off" });
  control.placeholder = options.length ? `${options.join(", ")}, or a variable` : field.value;
  if (field.max_length && !takesVariables) control.maxLength = field.max_length;
  return control;
}

// The answers that could fill this field, from the script as it now is.
function answersFor(field, form) {
  const steps = JSON.parse(form.elements.script.value || "null") ?? [];
  return steps.filter((step) => step.id).flatMap(({ id, answer }) => {
    const isClosed = answer.startsWith("yes");
    if (field.kind === "checkbox") return isClosed ? [[`Ticked if ${id} is yes`, id], [`Ticked if ${id} is no`, `${id}=no`]] : [];
    return isClosed || field.kind === "text" ? [[`The answer to ${id}`, id]] : [];
  });
}

function entryFor(field, editor, layout, save) {
  const title = field.label || field.name;
  const [entry, label] = [make("div"), make("label", { textContent: title })];
  const control = controlFor(field, "variables" in editor.dataset);
  const source = make("select", { ariaLabel: `What fills ${title}` });
  const put = (record, value) => (value ? (record[field.name] = value) : delete record[field.name]);
  const keep = () => {
    control.disabled = Boolean(source.value);
    put(layout.fields, source.value ? "" : control.value);
    put(((layout.places[0] ??= {}).answer_fields ??= {}), source.value);
    save();
  };
  entry.refresh = () => {
    const answers = answersFor(field, editor.closest("form"));
    source.replaceChildren(...choices([["What is above", ""], ...answers]).options);
    source.value = layout.places[0]?.answer_fields?.[field.name] ?? "";
    if (source.selectedIndex < 0) source.value = ""; // its question has gone
    source.hidden = !answers.length;
    keep();
  };
  control.value = layout.fields[field.name] ?? "";
  entry.addEventListener("input", keep);
  label.append(control);
  entry.append(label, source);
  return entry;
}

export function showFields(editor, fields, layout, save) {
  const part = editor.querySelector("#pdf-fields");
  const entries = fields.filter((each) => each.kind !== "signature").map((each) => entryFor(each, editor, layout, save));
  const refresh = () => entries.forEach((each) => each.refresh());
  part.querySelector(".pairs-of-fields").replaceChildren(...entries);
  part.hidden = !entries.length;
  refresh();
  editor.closest("form").elements.script.oninput = refresh;
}
