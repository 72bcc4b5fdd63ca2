// Follows the signature: a new message is announced in place, and a new phase loads its own page.

const LIVE_MS = 2000;
const IDLE_MS = 4000;
const note = document.getElementById("progress");

async function look() {
  const response = await fetch(note.dataset.url);
  const progress = response.status === 404 ? {} : await response.json();
  if (progress.phase !== note.dataset.phase) {
    location.replace(note.dataset.page);
  } else if (progress.message !== note.textContent) {
    note.textContent = progress.message;
  }
  note.classList.toggle("live", Boolean(progress.live));
  return progress.live;
}

async function follow() {
  // A look that fails, as it may while a phone is in a call, is simply made again.
  const live = document.hidden ? false : await look().catch(() => false);
  setTimeout(follow, live ? LIVE_MS : IDLE_MS);
}

for (const way of document.querySelectorAll("[data-needs-script]")) way.hidden = false;
if (!["completed", "closed"].includes(note.dataset.phase)) follow();
