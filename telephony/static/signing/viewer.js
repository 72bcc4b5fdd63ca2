// Tells the server which pages were on the screen. Mail scanners load pages and some run scripts, so a page
// counts only once somebody has used a pointer, a finger or a key, and it has then stayed in sight.

const TICK_MS = 500;
const TICKS_IN_SIGHT = 3;
const REPORT_MS = 5000; // pages are reported together, so that the audit trail stays short
const LEAST_PIXELS = 100;

const viewer = document.getElementById("viewer");
const inSight = new Set();
const ticks = new Map();
const unreported = new Set();
let somebodyIsHere = false;

function isDrawn(sheet) {
  const picture = sheet.querySelector("img");
  return picture.offsetParent ? picture.naturalWidth > 0 : !sheet.querySelector(".missing");
}

function tick() {
  if (!somebodyIsHere || document.hidden) return;
  for (const sheet of [...inSight].filter(isDrawn)) {
    ticks.set(sheet, (ticks.get(sheet) ?? 0) + 1);
    if (ticks.get(sheet) === TICKS_IN_SIGHT) unreported.add(sheet.dataset.number);
  }
}

async function report() {
  const pages = [...unreported];
  if (!pages.length) return;
  const body = new URLSearchParams(pages.map((page) => ["page", page]));
  const answer = await fetch(viewer.dataset.shown, { method: "POST", body, keepalive: true }).catch(() => null);
  if (answer?.ok) for (const page of pages) unreported.delete(page);
}

function notice(entries) {
  for (const { target, intersectionRect, intersectionRatio } of entries) {
    if (intersectionRect.height >= LEAST_PIXELS || intersectionRatio > 0.9) inSight.add(target);
    else inSight.delete(target);
  }
}

const threshold = Array.from({ length: 51 }, (_, step) => step / 50);
const watcher = new IntersectionObserver(notice, { threshold });
for (const sheet of viewer.querySelectorAll(".sheet")) watcher.observe(sheet);
for (const kind of ["pointermove", "pointerdown", "wheel", "keydown", "click"]) {
  addEventListener(kind, (event) => (somebodyIsHere ||= event.isTrusted), { passive: true });
}
setInterval(tick, TICK_MS);
setInterval(report, REPORT_MS);
document.addEventListener("visibilitychange", report); // as when the signer leaves to dial
