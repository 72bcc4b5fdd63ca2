// Plays exact stretches of recordings, one at a time. A recording is fetched, and so audited, when first played.

const LOUDNESS = 0.1; // every recording is brought to this level, so that loudness is no clue
const FADE = 0.008;
const GAP = 0.25;

const sounds = new Map();
let context;
let current = null;

async function load(url) {
  const response = await fetch(url, { redirect: "error" });
  if (!response.ok) throw new Error(`Status ${response.status}`);
  const buffer = await context.decodeAudioData(await response.arrayBuffer());
  let energy = 0;
  let peak = 0.001;
  for (const sample of buffer.getChannelData(0)) {
    energy += sample * sample;
    peak = Math.max(peak, Math.abs(sample));
  }
  return { buffer, gain: Math.min(LOUDNESS / Math.sqrt(energy / buffer.length), 1 / peak) };
}

function sound(url) {
  if (!sounds.has(url)) {
    sounds.set(url, load(url));
    sounds.get(url).catch(() => sounds.delete(url));
  }
  return sounds.get(url);
}

export function stop() {
  current?.abort();
}

// Each clip is {url, start, end}. onProgress(index, seconds) is called as they play, in order.
// Resolves once they have ended or been stopped.
export async function play(clips, onProgress) {
  stop();
  const { signal } = (current = new AbortController());
  context ??= new AudioContext();
  const loaded = await Promise.all(clips.map((clip) => sound(clip.url)));
  for (const [index, clip] of clips.entries()) {
    if (signal.aborted) return;
    await playOne(loaded[index], clip, index ? GAP : 0, signal, (seconds) => onProgress(index, seconds));
  }
}

function playOne({ buffer, gain }, clip, wait, signal, onProgress) {
  const start = clip.start ?? 0;
  const length = Math.max(Math.min(clip.end ?? Infinity, buffer.duration) - start, 2 * FADE);
  const begins = context.currentTime + wait;
  const source = new AudioBufferSourceNode(context, { buffer });
  const volume = new GainNode(context, { gain: 0 });
  volume.gain.setValueAtTime(0, begins).linearRampToValueAtTime(gain, begins + FADE);
  volume.gain.setValueAtTime(gain, begins + length - FADE).linearRampToValueAtTime(0, begins + length);
  source.connect(volume).connect(context.destination);
  source.start(begins, start, length);

  return new Promise((resolve) => {
    const report = () => onProgress(start + Math.min(Math.max(context.currentTime - begins, 0), length));
    const timer = setInterval(report, 30);
    const finish = () => {
      clearInterval(timer);
      source.onended = null;
      source.stop();
      signal.removeEventListener("abort", finish);
      resolve();
    };
    report();
    source.onended = () => {
      onProgress(start + length);
      finish();
    };
    signal.addEventListener("abort", finish);
  });
}
