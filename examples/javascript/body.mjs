// B1 and B3: how a body and the strings in it are read. Both engines share this one policy (B10).

import { readJson } from "./json.mjs";

/** @import { Json } from "./json.mjs" */
/** @typedef {Map<string, string[]>} Form each key's values, in order and still percent-encoded */

/**
 * B1: a body that is not JSON is a single string.
 * @param {string} text
 * @returns {Json}
 */
export function readBody(text) {
  const json = readJson(text);
  return json?.sound ? json.value : text;
}

/**
 * B3: a document, else a form, else neither.
 * @param {string} text
 * @returns {{ document?: Json, form?: Form }}
 */
export function carriedBy(text) {
  const value = /^[ \t\n\r]*[[{]/.test(text) ? readBody(text) : text;
  if (value instanceof Map || Array.isArray(value)) return { document: value };
  return { form: readForm(text) };
}

/** @param {string} text */
function readForm(text) {
  const segments = text.split("&");
  if (segments.length < 2) return undefined;
  /** @type {Form} */
  const form = new Map();
  for (const segment of segments) {
    const equals = segment.indexOf("=");
    if (equals < 1) return undefined;
    append(form, segment.slice(0, equals), segment.slice(equals + 1));
  }
  return form;
}

/**
 * Adds a value to the end of a key's list.
 * @template T
 * @param {Map<string, T[]>} lists
 * @param {string} key
 * @param {T} value
 */
export function append(lists, key, value) {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
