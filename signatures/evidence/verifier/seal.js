// X.509 certificates and their signatures. The browser does the mathematics.

const RSA = "2a864886f70d010101"; // object identifiers, as DER has them
const COMMON_NAME = "550403";
const CURVES = { "2a8648ce3d030107": ["P-256", 32], "2b81040022": ["P-384", 48], "2b81040023": ["P-521", 66] };
const [VERSION_TAG, BMP_STRING_TAG] = [0xa0, 0x1e];

const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

async function sha256(data) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", await new Blob([data]).arrayBuffer())));
}

// The DER elements that follow one another in these bytes.
function elementsOf(bytes) {
  const elements = [];
  for (let at = 0; at < bytes.length; ) {
    const start = at + 2 + (bytes[at + 1] > 127 ? bytes[at + 1] - 128 : 0);
    const long = bytes.subarray(at + 2, start).reduce((sum, byte) => sum * 256 + byte, 0);
    const end = start + (bytes[at + 1] > 127 ? long : bytes[at + 1]);
    if (!(end <= bytes.length)) throw new RangeError("An element is cut short.");
    elements.push({ tag: bytes[at], whole: bytes.subarray(at, end), body: bytes.subarray(start, end) });
    at = end;
  }
  return elements;
}

const inside = (element) => elementsOf(element.body);

async function certificateOf(der) {
  const fields = inside(inside(elementsOf(der)[0])[0]).filter(({ tag }) => tag !== VERSION_TAG);
  const [subject, key] = fields.slice(4);
  const [, name] = inside(subject).flatMap(inside).map(inside).find(([id]) => hex(id.body) === COMMON_NAME) ?? [];
  return {
    name: new TextDecoder(name?.tag === BMP_STRING_TAG ? "utf-16be" : "utf-8").decode(name?.body),
    key,
    fingerprint: await sha256(der),
  };
}

// Whatever is no certificate is passed over.
async function certificatesIn(pem) {
  const blocks = [...pem.matchAll(/-----BEGIN CERTIFICATE-----([^-]*)-----END/g)];
  const read = async ([, text]) => certificateOf(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)));
  return (await Promise.allSettled(blocks.map(read))).flatMap(({ value }) => value ?? []);
}

// The browser wants ECDSA's two numbers side by side, each of the curve's size.
function sideBySide(signature, size) {
  const [sequence, ...more] = elementsOf(signature);
  const numbers = inside(sequence).map(({ body }) => (body[0] ? body : body.subarray(1)));
  if (more.length || numbers.length !== 2) throw new RangeError("This is no ECDSA signature.");
  return Uint8Array.from(numbers.flatMap((number) => [...new Uint8Array(size - number.length), ...number]));
}

async function hasSigned({ key }, signature, data) {
  try {
    const [kind, curve] = inside(inside(key)[0]).map(({ body }) => hex(body));
    if (kind !== RSA && !CURVES[curve]) throw new CannotCheck("Its seal has a kind of key that browsers lack.");
    const [namedCurve, size] = CURVES[curve] ?? [];
    const scheme = { name: kind === RSA ? "RSASSA-PKCS1-v1_5" : "ECDSA", hash: "SHA-256", namedCurve };
    const imported = await crypto.subtle.importKey("spki", key.whole, scheme, false, ["verify"]);
    return await crypto.subtle.verify(scheme, imported, kind === RSA ? signature : sideBySide(signature, size), data);
  } catch (error) {
    if (error instanceof CannotCheck) throw error;
    return false;
  }
}
