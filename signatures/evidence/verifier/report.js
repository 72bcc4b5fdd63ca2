// What an intact bundle holds, for a person. Its words only ever become text, never markup.

const VOICE = {
  reference: "There was no earlier voice to compare.",
  match: "Software found the voice like the signer’s earlier ones.",
  mismatch: "Software found the voice UNLIKE the signer’s earlier ones.",
  inconclusive: "Software could not say whether this is the signer’s voice.",
  opted_out: "Not checked.",
};
const REVIEW = {
  none_needed: "No auditor was needed.",
  flagged: "It awaits an auditor’s decision.",
  confirmed: "An auditor confirmed it.",
  unconfirmed: "An auditor could NOT confirm it.",
  rejected: "An auditor REJECTED it.",
};

const addresses = []; // of the files on show

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

const box = (mood, ...children) => element("div", { className: `box ${mood}` }, ...children);
const list = (items) => element("ul", {}, items.filter(Boolean).map((item) => element("li", {}, item)));
const folded = (title, ...children) => element("details", {}, element("summary", {}, title), ...children);
const plain = (name) => name?.replaceAll("_", " ");
const time = (written) => written && `${written.slice(0, 10)} ${written.slice(11, 19)} UTC`;

// Those that have no value are left out, as many are in a bundle from version 0.1.0.
function facts(rows) {
  const pair = ([label, value]) => [element("dt", {}, label), element("dd", { dir: "auto" }, value)];
  return element("dl", {}, rows.filter(([, value]) => value).flatMap(pair));
}

function addressOf(blob, type) {
  addresses.push(URL.createObjectURL(new Blob([blob], { type })));
  return addresses.at(-1);
}

function sound(files, name, rows, span = "") {
  const src = files.has(name) && addressOf(files.get(name), "audio/wav") + span;
  return box("sound", facts(rows), src && element("audio", { controls: true, preload: "none", src, ariaLabel: name }));
}

function turnOf(files, turn) {
  // Without `heard_by`, the words came from a check that listened only for what was asked.
  const heard = turn.heard_by ? turn.heard || "(no words)" : "No open recogniser transcribed this. Listen to it.";
  const verdict = turn.accepted ? "accepted" : `NOT accepted (${plain(turn.reason)})`;
  return sound(files, turn.recording, [
    ["Turn", `${plain(turn.step)}: ${verdict}${turn.relied_on === false ? ", and not relied on" : ""}`],
    ["Time", time(turn.created_at)],
    ["Asked", turn.asked],
    ["Heard", heard],
    ["Differs", turn.second_hearing?.differences.map(({ cause }) => cause).join("\n")],
  ]);
}

function stepOf(files, { number, text, outcome, audio }) {
  const rows = [[`Step ${number}`, text], ["Outcome", outcome]];
  return sound(files, audio?.recording, rows, audio && `#t=${audio.start},${audio.end}`);
}

function callOf(files, call) {
  const told = ({ at, played, key, heard }) => (played || key || heard) && `${at} s: ${played || heard || `key ${key}`}`;
  const onFile = { true: ", the number on file", false: ", NOT the number on file" }[call.from_signers_number] ?? "";
  return sound(files, call.recording, [
    ["Call", `${plain(call.route)}, ${time(call.created_at)}`],
    ["From", call.caller && call.caller + onFile],
    ["Attestation", call.attestation],
    ["Agent", call.agent_id],
    ["Recorded", call.recorded_at && `${time(call.recorded_at)}, by the sender’s word`],
    ["Speaker", call.speaker !== "signer" && `NOT the signer, but their ${plain(call.speaker)}`],
    ["Outcome", plain(call.outcome)],
    ["Timeline", call.timeline.length > 0 && folded("Prompts and keys", list(call.timeline.map(told)))],
  ]);
}

function seenOf({ pages, page_count, downloaded_at }) {
  const shown = pages.length && `Pages shown: ${pages.join(", ")} of ${page_count}.`;
  const seen = [shown, downloaded_at && `Downloaded ${time(downloaded_at)}.`].filter(Boolean).join("\n");
  return seen || "There is no record that it was shown or downloaded.";
}

function signatureOf(files, signature) {
  const { signer, steps = [], references = [], turns, calls, prompts } = signature;
  const contact = (details) => details && ([details.phone, details.email].filter(Boolean).join(", ") || "None");
  const reference = ({ signed_at, sha256 }) => `${time(signed_at)}, ${sha256 ?? "whose recording is no longer kept"}`;
  const part = (title, items) => (items.length ? [element("h3", {}, title), ...items] : []);
  return element(
    "section",
    {},
    element("h2", { dir: "auto" }, `${signature.name}: ${signature.state}`),
    facts([
      ["Signed", time(signature.signed_at)],
      ["Manner", plain(signature.manner)],
      ["Statement", !steps.length && signature.statement],
      ["Signer’s id", signer?.external_id],
      ["On file when sent", contact(signer?.when_sent)],
      ["On file when signed", contact(signer?.when_signed)],
      ["The document", signature.seen && seenOf(signature.seen)],
      ["Voice", VOICE[signature.voice_check]],
      ["Compared with", references.map(reference).join("\n")],
      ["Review", REVIEW[signature.review]],
    ]),
    part("The script", steps.map((step) => stepOf(files, step))),
    part("Each turn", turns.filter(({ step }) => step !== "pooled").map((turn) => turnOf(files, turn))),
    part("Phrases played", prompts.map(({ text, recording }) => sound(files, recording, [["Phrase", text]]))),
    part("Whole calls", calls.map((call) => callOf(files, call))),
  );
}

function contentsOf({ manifest, files, events, transcripts }) {
  const { title, sender, external_id, metadata = {} } = manifest.document;
  const link = (name) => element("a", { href: addressOf(files.get(name), "application/pdf"), download: name }, name);
  const told = ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`;
  return [
    element("h2", {}, "The document"),
    facts([
      ["Title", title],
      ["Sent by", sender],
      ["Sender’s id for it", external_id],
      ["Metadata", Object.entries(metadata).map(told).join("\n")],
      ["Files", list([...files.keys()].filter((name) => name.endsWith(".pdf")).map(link))],
    ]),
    ...transcripts.map((signature) => signatureOf(files, signature)),
    element("h2", {}, "The audit trail"),
    folded(`${events.length} events`, list(events.map(({ at, kind }) => `${time(at)}: ${kind}`))),
  ];
}

// What a reader must not miss, however sound the bundle is.
function warningsOf({ manifest }) {
  const finding = ({ signature, finding, at }, index) => {
    const { name } = manifest.signatures.find(({ id }) => id === signature);
    return `Addendum ${index + 1}: the signature of ${name} was ${finding.split(".")[1].toUpperCase()}, ${time(at)}.`;
  };
  const warnings = [...(manifest.is_test ? ["This is a TEST, and binds nobody."] : []), ...manifest.addenda.map(finding)];
  return warnings.map((warning) => box("bad", warning));
}

function findingsOf({ manifest, files, events }) {
  return list([
    `Its ${files.size} files are as they were sealed. None is missing, and none was added.`,
    "sealed.pdf begins with original.pdf, the file that was sent for signing.",
    `The audit trail is unbroken through its ${events.length} events.`,
    files.has("SHA256SUMS.tst")
      ? "It has a timestamp, which this page does not check. README.txt says how to."
      : "It has no independent timestamp, so its times rest on the operator’s clock.",
    `It knows of nothing after ${time(manifest.made_at)}.`,
  ]);
}
