// Group V: canonical values.
//
// The format's objects are Maps here. A plain object would move integer-like keys to the front, give
// `__proto__` a meaning and turn the key 1 into "1". Integers are BigInts or safe integers.

import { Refusal } from "./refusal.mjs";
import { byUtf16, isWellFormed, leastDuplicate, nfc } from "./text.mjs";

/** @typedef {Map<unknown, unknown>} Members */

const noBytes = () => new Refusal("uncanonical.label_value");

/**
 * V9: the canonical text of an object. Its UTF-8 is the bytes (V2).
 * @param {unknown} value
 */
export function encodeValue(value) {
  if (!isObject(value)) throw noBytes();
  return write(value);
}

/**
 * The canonical text of any value of V1.
 * @param {unknown} value
 * @returns {string}
 */
export function write(value) {
  if (value === null || typeof value === "boolean") return String(value);
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return String(value); // V6: String(-0) is "0"
  if (isText(value)) return quote(normalText(value));
  if (Array.isArray(value)) return `[${value.map(write).join(",")}]`;
  if (isObject(value)) return writeMembers(sortedMembers(value));
  throw noBytes();
}

/**
 * An object with its members in the order given.
 * @param {[string, unknown][]} members
 */
export function writeMembers(members) {
  return `{${members.map(([key, value]) => `${quote(key)}:${write(value)}`).join(",")}}`;
}

/**
 * V4.
 * @param {Members} members
 */
function sortedMembers(members) {
  /** @type {[string, unknown][]} */
  const normal = [...members].map(([key, value]) => [normalText(key), value]);
  const keys = normal.map(([key]) => key);
  if (leastDuplicate(keys, byUtf16) !== undefined) throw noBytes();
  return normal.sort(([a], [b]) => byUtf16(a, b));
}

/**
 * V3: a string or key as it is written.
 * @param {unknown} value
 */
export function normalText(value) {
  if (!isText(value)) throw noBytes();
  const text = textOf(value);
  if (!isWellFormed(text)) throw noBytes();
  return nfc(text);
}

/**
 * V5. For a well-formed string, JSON.stringify escapes exactly what the rule does.
 * @param {string} text
 */
export function quote(text) {
  return JSON.stringify(text);
}

/**
 * V1: a symbol counts as the string of its name.
 * @param {string | symbol} value
 */
export function textOf(value) {
  return typeof value === "symbol" ? (value.description ?? "") : value;
}

/** @param {unknown} value */
export function isText(value) {
  return typeof value === "string" || typeof value === "symbol";
}

/**
 * @param {unknown} value
 * @returns {value is Members}
 */
export function isObject(value) {
  return value instanceof Map;
}

/**
 * An object of the format, from a literal whose keys are our own.
 * @param {object} literal
 * @returns {Members}
 */
export function object(literal) {
  return new Map(Object.entries(literal));
}
