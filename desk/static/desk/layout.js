// Filling a chosen PDF's fields, and placing signers on its pages. It edits the JSON in the `layout` field.
import { showFields } from "./layout_fields.js";

const editor = document.querySelector("#layout-editor");
const form = editor.closest("form");
const [paper, thing, where, pageNumber, list, status] = ["#paper", "#placed-thing", "#placed-in", "#page-number", "#places", "[role=status]"]
  .map((selector) => editor.querySelector(selector));
const SIZES = { signature_field: [200, 36], date_field: [110, 16] }; // in points, as are all boxes
const SMALLEST = { signature_field: [80, 20], date_field: [40, 8] };
const STEP = 2;
const ARROWS = { ArrowLeft: [-STEP, 0], ArrowRight: [STEP, 0], ArrowUp: [0, -STEP], ArrowDown: [0, STEP] };
let layout, fields, page, pages, request;

const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const save = () => (form.elements.layout.value = JSON.stringify(layout));
const between = (least, value, most) => Math.round(Math.max(least, Math.min(value, most)));
const signable = () => fields.filter((each) => each.page && ["signature", "text"].includes(each.kind));

// Everything that can be placed: a signer's signature or date.
const things = [...thing.options].map((option) => {
  const [signer, use] = option.value.split(" ");
  return {
    name: option.text,
    use,
    get place() {
      return layout.places[signer]?.[use];
    },
    set place(place) {
      while (layout.places.length <= signer) layout.places.push({});
      layout.places[signer][use] = place;
      save();
    },
  };
});

async function open() {
  const [file] = form.elements.file.files;
  editor.hidden = !file;
  if (!file) return;
  // After a refusal the PDF is chosen again, and its places must not be lost. Another PDF's do not apply.
  const of = `${file.name} ${file.size}`;
  const kept = JSON.parse(form.elements.layout.value || "null");
  layout = kept?.of === of ? kept : { of, fields: {}, places: [] };
  save();
  pages = new Map();
  for (const part of editor.querySelectorAll("details")) part.hidden = true;
  if (!(await fetchPage(1))) return;
  fields = pages.get(1).fields;
  showFields(editor, fields, layout, save);
  pageNumber.replaceChildren(...Array.from({ length: pages.get(1).count }, (_, index) => new Option(index + 1)));
  where.replaceChildren(new Option("A box on this page", ""), ...signable().map((each) => new Option(`The field ${each.name}`, each.name)));
  editor.querySelector("#placing").hidden = false;
  await turnTo(1);
}

async function fetchPage(number) {
  request?.abort();
  if (pages.has(number)) return true;
  request = new AbortController();
  const body = new FormData();
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.set("file", form.elements.file.files[0]);
  body.set("page", number);
  paper.ariaBusy = true;
  status.textContent = `Reading page ${number}…`;
  try {
    const answer = await fetch(editor.dataset.url, { method: "POST", body, signal: request.signal, redirect: "error" });
    const found = await answer.json();
    if (found.picture) pages.set(number, found);
    status.textContent = found.problem ?? found.detail ?? "";
  } catch (error) {
    if (error.name === "AbortError") return false;
    status.textContent = "The page could not be fetched. Choose the PDF again, or log in again.";
  }
  paper.ariaBusy = false;
  return pages.has(number);
}

async function turnTo(wanted) {
  const number = between(1, wanted, pageNumber.length);
  if (await fetchPage(number)) {
    page = { number, ...pages.get(number) };
    paper.ariaBusy = false;
    Object.assign(paper.firstElementChild, { src: page.picture, alt: `Page ${number}` });
    draw();
  }
  pageNumber.value = page.number;
}

function laidOver(element, [left, top, width, height]) {
  const share = (length, whole) => `${(100 * length) / whole}%`;
  Object.assign(element.style, { left: share(left, page.width), top: share(top, page.height), width: share(width, page.width), height: share(height, page.height) });
  return element;
}

function described({ name, place }) {
  const [left, top, width, height] = place.box.map(Math.round);
  const spot = place.field ? `in the field ${place.field}` : `${left} points from the left and ${top} from the top, ${width} by ${height}`;
  return `${name}: page ${place.page}, ${spot}`;
}

function draw() {
  const outlines = signable().filter((each) => each.page === page.number).map((field) => {
    const outline = laidOver(make("span", { title: field.name }), field.box);
    outline.dataset.field = field.name;
    return outline;
  });
  paper.replaceChildren(paper.firstElementChild, ...outlines, ...things.filter((each) => each.place?.page === page.number).map(handleOf));
  listPlaces();
}

function listPlaces() {
  list.replaceChildren(...things.filter((each) => each.place).map((each) => {
    const line = make("li");
    const button = make("button", { type: "button", className: "button", textContent: "Remove", ariaLabel: `Remove ${each.name}`, onclick: () => remove(each) });
    line.append(make("span", { textContent: described(each) }), button);
    return line;
  }));
}

function remove(each) {
  each.place = undefined;
  draw();
  status.textContent = `${each.name} is removed.`;
  thing.focus();
}

// A box is kept on the page, and large enough to read.
function boxed(each, [left, top, width, height]) {
  const [leastWidth, leastHeight] = SMALLEST[each.use];
  const size = [between(leastWidth, width, page.width), between(leastHeight, height, page.height)];
  return { page: page.number, box: [between(0, left, page.width - size[0]), between(0, top, page.height - size[1]), ...size] };
}

function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = paper.firstElementChild.getBoundingClientRect();
  return [((clientX - left) * page.width) / width, ((clientY - top) * page.height) / height];
}

function handleOf(each) {
  const handle = (each.handle = laidOver(make("button", { type: "button", textContent: each.name }), each.place.box));
  handle.setAttribute("aria-describedby", "moving-help");
  const change = (box) => {
    if (each.place.field) return (status.textContent = `${each.name} is in a field, which cannot be moved. Place it again instead.`);
    each.place = boxed(each, box);
    laidOver(handle, each.place.box);
    listPlaces();
    status.textContent = described(each);
  };
  handle.onkeydown = (event) => {
    if (["Delete", "Backspace"].includes(event.key)) return remove(each);
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const by = event.shiftKey ? [0, 0, ...ARROWS[event.key]] : [...ARROWS[event.key], 0, 0];
    change(each.place.box.map((value, index) => value + by[index]));
  };
  handle.onpointerdown = (down) => {
    const [[left, top, ...size], [x, y]] = [each.place.box, pointOf(down)];
    handle.setPointerCapture(down.pointerId);
    handle.onpointermove = (move) => change([left + pointOf(move)[0] - x, top + pointOf(move)[1] - y, ...size]);
  };
  handle.onlostpointercapture = () => (handle.onpointermove = null);
  return handle;
}

// In the named field, or else in a box around the point.
async function place(name, [x, y]) {
  const each = things[thing.selectedIndex];
  const field = fields.find((candidate) => candidate.name === name);
  const [width, height] = SIZES[each.use];
  each.place = field ? { field: name, page: field.page, box: field.box } : boxed(each, [x - width / 2, y - height / 2, width, height]);
  await turnTo(each.place.page);
  status.textContent = described(each);
  each.handle?.focus();
}

paper.addEventListener("click", (event) => {
  if (!event.target.closest("button")) place(event.target.dataset.field, pointOf(event));
});
const ACTIONS = {
  place: () => place(where.value, [page.width / 2, page.height / 2]),
  back: () => turnTo(page.number - 1),
  on: () => turnTo(page.number + 1),
};
editor.addEventListener("click", ({ target }) => ACTIONS[target.dataset.do]?.());
pageNumber.addEventListener("change", () => turnTo(Number(pageNumber.value)));
form.elements.file.addEventListener("change", open);
addEventListener("pageshow", open); // by then Back has refilled the form
