// The audit chain's arithmetic, as docs/evidence.md gives it.

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

// JavaScript would write 1.0 and 1e-07 in other ways, and so get another digest. Here every number stays as
// it was written, in a string that starts with "n", and every real string starts with "s".
function parsedAsWritten(json) {
  return JSON.parse(json.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? `"s${token.slice(1)}` : `"n${token}"`)));
}

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value && typeof value === "object") {
    return `{${Object.keys(value).sort(byCodePoint).map((key) => `${canonical(key)}:${canonical(value[key])}`)}}`;
  }
  if (typeof value !== "string") return String(value);
  if (value[0] === "n") return value.slice(1);
  const escaped = (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value.slice(1)).replace(/[^ -~]/g, escaped);
}

function byCodePoint(a, b) {
  const [first, second] = [a, b].map((text) => hex(new TextEncoder().encode(text)));
  return first < second ? -1 : 1;
}

async function checkedChain(json, length) {
  const [links, written] = [JSON.parse(json), parsedAsWritten(json)];
  const broken = (why) => new Unsound(`audit.json is broken. ${why}`);
  let previous = "0".repeat(64);
  for (const [index, link] of links.entries()) {
    const number = index + 1;
    if (link.sequence !== number) throw broken(`Event ${number} is missing.`);
    const details = `${link.salt}\n${canonical(written[index].spayload)}`;
    if (link.payload !== null && (await sha256(details)) !== link.payload_digest) {
      throw broken(`The details of event ${number} were altered.`);
    }
    previous = await sha256([previous, link.chain, number, link.kind, link.at, link.payload_digest].join("\n"));
    if (link.digest !== previous) throw broken(`Event ${number} was altered.`);
  }
  if (links.length !== length) throw broken(`The chain has ${links.length} events, and should have ${length}.`);
  return links;
}
