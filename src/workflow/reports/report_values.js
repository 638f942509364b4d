"use strict";

// Reads the planes that pack_planes() in report_values.cpp wrote, and spells their numbers.

/** The element holds them in base 64, or names a script that does: a page opened from a disk can load no other kind of file. */
async function packedBytes(element) {
  let text = element.textContent;
  if (element.dataset.file) {
    const script = Object.assign(document.createElement("script"), { src: element.dataset.file });
    await new Promise((resolve, reject) => {
      script.onload = resolve;
      script.onerror = () => reject(new Error(`${decodeURIComponent(element.dataset.file)} is not beside this page`));
      document.head.append(script);
    }).finally(() => script.remove());
    text = script.values;
  }
  const characters = atob(text);
  const deflated = new Uint8Array(characters.length);
  for (let i = 0; i < deflated.length; ++i) deflated[i] = characters.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function unpackCodes(bytes, width, { shift }, reference) {
  const count = bytes.length / 4;
  const codes = new Int32Array(count);
  for (let i = 0, x = 0; i < count; ++i, x = x + 1 < width ? x + 1 : 0) {
    const folded = bytes[i] | (bytes[i + count] << 8) | (bytes[i + 2 * count] << 16) | (bytes[i + 3 * count] << 24);
    const left = x > 0 ? codes[i - 1] : 0;
    const above = i >= width ? codes[i - width] : 0;
    const corner = x > 0 && i >= width ? codes[i - width - 1] : 0;
    const predicted = Math.min(Math.max(left + above - corner, Math.min(left, above)), Math.max(left, above));
    codes[i] = predicted + ((folded >>> 1) ^ -(folded & 1));
  }
  for (let i = 0; i < count; ++i) codes[i] = (codes[i] + (reference ? reference[i] >>> shift : 0)) << shift;
  return codes;
}

/** Gives a Float32Array for each plane's name. */
async function readPlanes(element) {
  const bytes = await packedBytes(element);
  const start = bytes.indexOf("\n".charCodeAt(0)) + 1;
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  const size = 4 * header.width * header.height;
  const codes = [];
  const planes = {};
  header.planes.forEach((plane, p) => {
    codes[p] = unpackCodes(bytes.subarray(start + p * size, start + (p + 1) * size), header.width, plane, codes[plane.reference]);
    planes[plane.name] = plane.top ? new Float32Array(codes[p]).map((code) => code / plane.top) : new Float32Array(codes[p].buffer);
  });
  return planes;
}

function toDigits(value, digits) {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf");
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size >= 1e7 || (size > 0 && size < 1e-4) ? rounded.toExponential() : String(rounded);
}

/** The shortest decimal that gives the float back. */
function spellFloat(value) {
  let digits = 1;
  while (Number.isFinite(value) && Math.fround(Number(value.toPrecision(digits))) !== value) ++digits;
  return toDigits(value, digits);
}
