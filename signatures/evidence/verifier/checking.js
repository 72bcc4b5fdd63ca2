// Checking a bundle against its own seal. Whether that seal is the operator's is a separate question.

const FORMAT = "sayso-evidence-1";
const UNLISTED = ["manifest.json", "manifest.sig"];
const MAX_MANIFEST_BYTES = 8 << 20;
const MAX_SMALL_BYTES = 64 << 10;
const MAX_MEMBER_BYTES = 1 << 30;

async function sealedManifest(members) {
  async function read(name, atMost) {
    if (!members.has(name)) throw new Unsound(`${name} is missing.`);
    const blob = await unpacked(members.get(name), atMost);
    if (!blob) throw new Unsound(`${name} is damaged or has been changed.`);
    return new Uint8Array(await blob.arrayBuffer());
  }
  const written = await read("manifest.json", MAX_MANIFEST_BYTES);
  const [seal] = await certificatesIn(textOf(await read("seal.pem", MAX_SMALL_BYTES)));
  if (!(seal && (await hasSigned(seal, await read("manifest.sig", MAX_SMALL_BYTES), written)))) {
    throw new Unsound("manifest.json, manifest.sig or seal.pem has been changed: the seal did not sign this manifest.");
  }
  const manifest = JSON.parse(textOf(written));
  if (manifest.format !== FORMAT) throw new CannotCheck(`Its format is not ${FORMAT}.`);
  return { manifest, seal };
}

async function unchangedFiles(members, listed) {
  const added = [...members.keys()].filter((name) => !Object.hasOwn(listed, name) && !UNLISTED.includes(name));
  const [faults, files] = [added.map((name) => `${name} was added.`), new Map()];
  for (const [name, expected] of Object.entries(listed)) {
    const blob = members.has(name) && (await unpacked(members.get(name), Math.min(expected.bytes, MAX_MEMBER_BYTES)));
    // Read once, so that what is played is what was checked.
    const bytes = blob && (await blob.arrayBuffer());
    if (bytes && (await sha256(bytes)) === expected.sha256) files.set(name, new Blob([bytes]));
    else faults.push(members.has(name) ? `${name} has been changed.` : `${name} is missing.`);
  }
  if (faults.length) throw new Unsound(faults);
  return files;
}

async function checkedBundle(file) {
  if (!crypto.subtle) throw new CannotCheck("This page is not on HTTPS. Save it, and open the saved file.");
  const members = await membersOf(file);
  const { manifest, seal } = await sealedManifest(members);
  const files = await unchangedFiles(members, manifest.members);
  const events = await checkedChain(await files.get("audit.json").text(), manifest.audit.events);
  const original = manifest.members["original.pdf"];
  if (events.at(-1).digest !== manifest.audit.last_digest || events[0].chain !== manifest.document.id) {
    throw new Unsound("audit.json is not this document's audit trail.");
  }
  if (events[0].payload?.sha256 !== original.sha256) {
    throw new Unsound("original.pdf is not the file that the audit trail says was sent.");
  }
  if ((await sha256(files.get("sealed.pdf").slice(0, original.bytes))) !== original.sha256) {
    throw new Unsound("sealed.pdf does not begin with original.pdf.");
  }
  const transcriptOf = async (_, index) => JSON.parse(await files.get(`signature-${index + 1}/transcript.json`).text());
  return { manifest, seal, files, events, transcripts: await Promise.all(manifest.signatures.map(transcriptOf)) };
}
