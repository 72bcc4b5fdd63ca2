// A button marked data-play has Sayso's voice say its value, or else the words of its step in the editor.
const player = new Audio();
let request;

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches("[data-play]")) return;
  const step = button.closest("li");
  const status = step.querySelector("[role=status]");
  const body = new URLSearchParams({
    text: button.value || step.querySelector("textarea").value,
    csrfmiddlewaretoken: document.querySelector("[name=csrfmiddlewaretoken]").value,
  });
  player.pause();
  request?.abort();
  request = new AbortController();
  status.textContent = "Preparing the voice…";
  try {
    const address = button.closest("[data-play-url]").dataset.playUrl;
    const answer = await fetch(address, { method: "POST", body, signal: request.signal, redirect: "error" });
    if (answer.status === 422) {
      status.textContent = await answer.text();
      return;
    }
    URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(await answer.blob());
    await player.play();
    status.textContent = "Playing.";
    player.addEventListener("pause", () => (status.textContent = ""), { once: true });
  } catch (error) {
    status.textContent = error.name === "AbortError" ? "" : "It could not be played. Reload the page, and try again.";
  }
});
