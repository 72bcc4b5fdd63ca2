const menuButton = document.querySelector("#menu-button");
menuButton?.addEventListener("click", () => {
  menuButton.ariaExpanded = String(menuButton.ariaExpanded !== "true");
});

// A second click on a slow form would send the document, or make the key, twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (Date.now() - (form.sentAt ?? 0) < 3000) event.preventDefault();
  else form.sentAt = Date.now();
});

document.querySelector("[aria-invalid=true]")?.focus();
