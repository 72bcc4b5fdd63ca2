// The page: taking a bundle, and saying how far it can be relied on.

const MAX_FAULTS_SHOWN = 50;
const byId = (id) => document.getElementById(id);
let [latest, bundle, certificates] = [null, null, null];

function announce(mood, title, ...more) {
  byId("verdict").replaceChildren(box(mood, element("h2", {}, title), ...more));
}

// Whether the seal is the operator's, by each thing that was given to compare it with.
function comparisons() {
  const typed = byId("fingerprint").value.toLowerCase().replace(/.*=|[\s:]/g, "");
  const hasItsKey = ({ key }) => hex(key.whole) === hex(bundle.seal.key.whole);
  return [...(typed ? [typed === bundle.seal.fingerprint] : []), ...(certificates ? [certificates.some(hasItsKey)] : [])];
}

function judge() {
  if (!bundle) return;
  const compared = comparisons();
  if (compared.includes(false)) {
    announce("bad", "NOT VERIFIED. The seal is not the one that you gave.", "Check what you gave. If it is the operator’s, do not rely on this bundle.");
  } else if (compared.length) {
    announce("good", "Verified. The bundle is intact, and its seal is the one that you gave.", warningsOf(bundle), findingsOf(bundle));
  } else {
    announce("doubt", "The bundle is intact. Now compare its seal with the operator’s.", warningsOf(bundle), findingsOf(bundle));
  }
  byId("contents").hidden = compared.includes(false);
}

function refuse(error) {
  if (error instanceof CannotCheck) {
    announce("doubt", "This page cannot check the bundle.", `${error.message} The command “sayso verify” may be able to.`);
  } else {
    const faults = error.faults ?? [`It is not an evidence bundle as Sayso makes them (${error.message})`];
    announce("bad", "NOT VERIFIED. Do not rely on this bundle.", list(faults.slice(0, MAX_FAULTS_SHOWN)));
  }
}

async function takeBundle(file) {
  [latest, bundle, byId("trust").hidden] = [file, null, true];
  byId("contents").replaceChildren();
  for (const address of addresses.splice(0)) URL.revokeObjectURL(address);
  announce("", `Checking ${file.name}…`);
  try {
    const checked = await checkedBundle(file);
    if (file !== latest) return;
    const { name, fingerprint } = checked.seal;
    byId("seal").replaceChildren(box("", facts([["Name in the seal", name], ["Fingerprint", element("code", {}, fingerprint)]])));
    const contents = contentsOf(checked);
    bundle = checked;
    judge();
    byId("contents").replaceChildren(...contents);
    byId("trust").hidden = false;
  } catch (error) {
    if (file === latest) refuse(error);
  }
}

byId("bundle").addEventListener("change", ({ target }) => target.files.length && takeBundle(target.files[0]));
byId("fingerprint").addEventListener("input", judge);
byId("certificates").addEventListener("change", async ({ target }) => {
  certificates = target.files.length ? await certificatesIn(await target.files[0].text()) : null;
  judge();
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  if (!files.length) return;
  event.preventDefault();
  const input = byId(/\.(pem|crt|cer)$/i.test(files[0].name) ? "certificates" : "bundle");
  input.files = files;
  input.dispatchEvent(new Event("change"));
});
