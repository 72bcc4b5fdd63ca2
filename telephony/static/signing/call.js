// A call from the browser. telephony/browser/stream.py describes the frames.

import { decibels, Sound } from "./sound.js";

const MAX_UNSENT_BYTES = 1_000_000; // half a minute of audio
// After any other outcome, the signing page says where things stand.
const STAGE_AFTER = { busy: "busy", transferred: "transferred", no_consent: "unsigned", undecided: "unsigned", too_long: "unsigned", fault: "dropped", hung_up: "dropped" };

const byId = (id) => document.getElementById(id);
const page = byId("call");
let call = null;

// The template holds every message, so that all of them can be translated.
function show(stage) {
  for (const part of page.querySelectorAll("[data-when]")) part.hidden = part.dataset.when !== stage;
  for (const part of page.querySelectorAll("[data-unless]")) part.hidden = part.dataset.unless.split(" ").includes(stage);
  page.querySelector(`[data-when="${stage}"][tabindex]`)?.focus();
}

class Call {
  #sound = new Sound();
  #socket = null;
  #prompt = null;

  async start() {
    show("asking");
    try {
      await this.#sound.openMicrophone((frame) => this.#speak(frame), () => this.end("no_microphone"));
    } catch (error) {
      this.end(error.name === "NotAllowedError" ? "refused" : "no_microphone");
      return;
    }
    this.#socket = new WebSocket(location.origin.replace("http", "ws") + page.dataset.socket);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => this.tell({ token: page.dataset.token });
    this.#socket.onmessage = ({ data }) => this.#hear(data);
    this.#socket.onclose = () => this.end("dropped");
    show("calling");
  }

  tell(note) {
    this.#send(JSON.stringify(note));
  }

  end(stage) {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#sound.close();
    call = null;
    if (stage) show(stage);
    else location.assign(page.dataset.page);
  }

  #send(frame) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }

  #speak(frame) {
    byId("level").value = decibels(frame);
    this.#send(frame);
    if (call === this && this.#socket?.bufferedAmount > MAX_UNSENT_BYTES) this.end("dropped");
  }

  #hear(data) {
    if (data instanceof ArrayBuffer) {
      const played = this.#prompt;
      this.#sound.play(new Int16Array(data), () => this.tell({ played }));
      return;
    }
    const note = JSON.parse(data);
    if (note.play) {
      this.#prompt = note.play;
      Object.assign(byId("caption"), { textContent: note.caption, lang: page.dataset.language });
    } else if (note.stop) {
      this.#sound.stop();
    } else if (note.ended) {
      this.end(STAGE_AFTER[note.ended]);
    }
  }
}

byId("start").addEventListener("click", () => (call = new Call()).start());
// The signer may hang up during the goodbye, so only the signing page knows whether they signed.
byId("hang-up").addEventListener("click", () => call?.end());
byId("keypad").addEventListener("click", ({ target }) => target.value && call?.tell({ key: target.value }));
document.addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey }) => {
  if (/^[0-9*#]$/.test(key) && !(repeat || ctrlKey || metaKey)) call?.tell({ key });
});
byId("start").hidden = false;
show("ready");
