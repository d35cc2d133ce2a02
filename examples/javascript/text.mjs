// Strings: when they have bytes, their normal form, and the format's two orders.

/** @typedef {(a: string, b: string) => number} Order */

/**
 * A string has UTF-8 bytes unless it holds a lone surrogate (V3).
 * @param {string} text
 */
export function isWellFormed(text) {
  return !/\p{Surrogate}/u.test(text);
}

/**
 * V3. Node brings its own Unicode version, so characters assigned after 15.0 may compose here and not in the reference.
 * @param {string} text
 */
export function nfc(text) {
  return text.normalize("NFC");
}

/**
 * The order of V4 and D7, which is that of JavaScript's `<`.
 * @type {Order}
 */
export function byUtf16(a, b) {
  return Number(a > b) - Number(a < b);
}

/**
 * The order of G2 and G4. UTF-8 bytes sort as their code points do.
 * @type {Order}
 */
export function byUtf8(a, b) {
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

/**
 * Orders tuples of one length field by field.
 * @param {Order} order
 * @returns {(a: string[], b: string[]) => number}
 */
export function fieldByField(order) {
  return (a, b) => {
    const i = a.findIndex((field, index) => field !== b[index]);
    return i < 0 ? 0 : order(a[i], b[i]);
  };
}

/**
 * The least item that occurs twice, if any does.
 * @template T
 * @param {T[]} items
 * @param {(a: T, b: T) => number} order
 */
export function leastDuplicate(items, order) {
  return [...items].sort(order).find((item, i, sorted) => i > 0 && order(sorted[i - 1], item) === 0);
}
