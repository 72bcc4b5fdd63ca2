// Keeps the spoken form in step with what is typed. The server reads the statement, as it will when sending.
import "./play.js";

const shown = document.querySelector("#spoken");
const form = shown.closest("form");
const WORDING = /^(statement|script|variable_.*|signers-0-name)$/;
let timer, request;

async function refresh() {
  const typed = [...new FormData(form)].filter(([name]) => WORDING.test(name) || name === "csrfmiddlewaretoken");
  const body = new URLSearchParams(typed);
  request?.abort();
  request = new AbortController();
  try {
    const answer = await fetch(shown.dataset.url, { method: "POST", body, signal: request.signal, redirect: "error" });
    if (!answer.ok) throw new Error(answer.statusText);
    shown.innerHTML = await answer.text();
  } catch (error) {
    if (error.name !== "AbortError") shown.textContent = "The spoken form could not be fetched.";
  }
}

form.addEventListener("input", ({ target }) => {
  if (!WORDING.test(target.name)) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, 300);
});
addEventListener("pageshow", refresh); // by then Back has refilled the form
