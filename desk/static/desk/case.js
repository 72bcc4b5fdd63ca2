// The case page: waveforms, words that play, and the keyboard.
import * as player from "./player.js";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const one = (selector, within = document) => within.querySelector(selector);

const tracks = all(".track");
const pairs = all(".pair");
const words = all(".marked button");
let playing = null; // the control whose sound is playing
let lastHeard = { track: null, pair: null, side: 0 };

function clipsOf(button) {
  const calls = button.dataset.calls?.split(" ") ?? [];
  return button.dataset.clips.split(" ").map((address, side) => {
    const [url, span] = address.split("#t=");
    const [start, end] = span?.split(",").map(Number) ?? [];
    return { url, start, end, button, side, track: tracks.find((track) => calls[side] && track.dataset.call === calls[side]) };
  });
}

const wordClips = words.map((word) => clipsOf(word)[0]);

function showPosition(track, seconds) {
  const slider = one("input", track);
  slider.value = seconds;
  slider.ariaValueText = `${seconds.toFixed(0)} seconds`;
  track.style.setProperty("--played", `${(100 * seconds) / slider.max}%`);
  one(".clock", track).textContent = `${seconds.toFixed(0)} of ${Number(slider.max).toFixed(0)} s`;
}

function showSounding(clip, seconds) {
  for (const track of tracks) track.classList.toggle("sounding", track === clip?.track);
  if (clip && clip.url === clip.track?.dataset.source) showPosition(clip.track, seconds);
  const word = wordClips.find((each) => each.url === clip?.url && each.start <= seconds && seconds < each.end);
  for (const each of all("[data-sounding]")) delete each.dataset.sounding;
  if (word) word.button.dataset.sounding = 0;
  if (clip?.button) clip.button.dataset.sounding = clip.side;
}

function showTrouble(text) {
  Object.assign(one("#trouble"), { textContent: text, hidden: false });
}

async function play(control, clips) {
  const turn = (playing = { control });
  for (const each of all(".play")) each.ariaPressed = String(each === control);
  takeCase();
  try {
    await player.play(clips, (index, seconds) => {
      const clip = clips[index];
      lastHeard = { track: clip.track, side: clip.side, pair: pairs.includes(clip.button) ? clip.button : null };
      showSounding(clip, seconds);
    });
  } catch {
    showTrouble("The recording could not be played. Reload the page, and log in again if you are asked to.");
  }
  if (playing !== turn) return;
  playing = null;
  for (const each of all(".play")) each.ariaPressed = "false";
  showSounding(null);
}

function toggle(control, clips) {
  if (playing?.control === control) player.stop();
  else play(control, clips);
}

function restOf(track) {
  const { value, max } = one("input", track);
  return [{ url: track.dataset.source, start: max - value < 0.3 ? 0 : Number(value), track }];
}

// Listening takes the case, so that nobody else spends time on it.
async function takeCase() {
  const { dataset } = one("#case");
  const url = dataset.take;
  if (!url) return;
  delete dataset.take;
  const headers = { "X-CSRFToken": one("[name=csrfmiddlewaretoken]").value };
  const { status } = await fetch(url, { method: "POST", headers });
  if (status === 409 || status === 404) showTrouble("Another auditor has just taken or decided this case.");
}

for (const track of tracks) {
  const button = one(".play", track);
  const slider = one("input", track);
  const seek = (seconds) => {
    showPosition(track, Math.min(Math.max(seconds, 0), slider.max));
    play(button, restOf(track));
  };
  button.addEventListener("click", () => toggle(button, restOf(track)));
  slider.addEventListener("pointerdown", player.stop);
  slider.addEventListener("change", () => seek(Number(slider.value)));
  slider.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    seek(Number(slider.value) + step);
  });
}

for (const button of all("[data-clips]")) {
  button.addEventListener("click", () => (button.matches(".play") ? toggle : play)(button, clipsOf(button)));
}

one("#all-pairs")?.addEventListener("click", ({ currentTarget }) => toggle(currentTarget, pairs.flatMap(clipsOf)));

// After a shared word, the same word in the other voice. Otherwise the other recording, from where it stopped.
one("#switch")?.addEventListener("click", () => {
  const { pair, side, track } = lastHeard;
  if (pair) return play(pair, [clipsOf(pair)[1 - side]]);
  const other = track === tracks[0] ? tracks[1] : tracks[0];
  play(one(".play", other), restOf(other));
});

// A row of words is one stop for the Tab key; the arrows move along it.
for (const toolbar of all("[role=toolbar]")) {
  const buttons = all("button", toolbar);
  const choose = (chosen) => buttons.forEach((button) => (button.tabIndex = button === chosen ? 0 : -1));
  choose(buttons[0]);
  toolbar.addEventListener("focusin", (event) => choose(event.target));
  toolbar.addEventListener("keydown", (event) => {
    const at = buttons.indexOf(event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    buttons[to]?.focus();
  });
}

const shortcuts = one("#shortcuts") ?? document.createElement("input");
shortcuts.checked = localStorage.getItem("shortcuts") !== "off";
shortcuts.addEventListener("change", () => localStorage.setItem("shortcuts", shortcuts.checked ? "on" : "off"));

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea");
  if (event.key === "Escape") {
    player.stop();
    if (typing) (one("#decide :checked") ?? one("#decide [type=radio]")).focus();
  } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.closest("#decide")?.requestSubmit();
  } else if (shortcuts.checked && !(typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey)) {
    const target = all("[data-key]").find((each) => each.dataset.key === event.key.toLowerCase());
    if (!target?.checkVisibility()) return;
    event.preventDefault();
    (one(".play", target) ?? target).click();
    if (target.type === "radio") one("#decide textarea").focus();
  }
});
