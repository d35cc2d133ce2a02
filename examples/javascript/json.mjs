// A lossless reader of RFC 8259 JSON, for groups A and B. JSON.parse would round numbers, lose the
// difference between 1 and 1.0, reorder integer-like keys and hide repeated ones.

import { isWellFormed } from "./text.mjs";

/** @typedef {null | boolean | bigint | Decimal | string | JsonArray | JsonObject} Json */
/** @typedef {Json[]} JsonArray */
/** @typedef {Map<string, Json>} JsonObject */

const SPACE = /[ \t\n\r]*/y;
const WORD = /true|false|null/y;
const NUMBER = /(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?/y;

/** A number written with a fraction or an exponent. Every other number is read as a BigInt. */
export class Decimal {
  /**
   * @param {string} sign
   * @param {string} digits
   * @param {bigint} exponent
   */
  constructor(sign, digits, exponent) {
    let end = digits.length;
    while (digits[end - 1] === "0") end--;
    const significant = digits.slice(0, end).replace(/^0+/, "");
    /** The same text for equal values, and only for those. */
    this.exact = significant ? `${sign}${significant}e${exponent + BigInt(digits.length - end)}` : "0e0";
  }
}

/**
 * Reads one JSON text, or gives undefined if it is none. Of a repeated member the last value is kept.
 * `sound` is false if a member name repeats or a string holds a lone surrogate (B13).
 * @param {string} text
 */
export function readJson(text) {
  const reader = new Reader(text);
  try {
    const value = reader.value();
    return reader.peek() === undefined ? { value, sound: reader.sound } : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

class Reader {
  at = 0;
  sound = true;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /** @returns {Json} */
  value() {
    const next = this.peek();
    if (next === "{") return this.object();
    if (next === "[") return this.array();
    if (next === '"') return this.string();
    const word = this.match(WORD);
    return word ? JSON.parse(word[0]) : this.number();
  }

  object() {
    /** @type {JsonObject} */
    const members = new Map();
    this.list("{", "}", () => {
      const name = this.string();
      if (members.has(name)) this.sound = false;
      this.expect(":");
      members.set(name, this.value());
    });
    return members;
  }

  array() {
    /** @type {JsonArray} */
    const elements = [];
    this.list("[", "]", () => elements.push(this.value()));
    return elements;
  }

  /**
   * @param {string} open
   * @param {string} close
   * @param {() => void} readItem
   */
  list(open, close, readItem) {
    this.expect(open);
    if (this.take(close)) return;
    do readItem();
    while (this.take(","));
    this.expect(close);
  }

  /** Finds the closing quote, and leaves escapes and control characters to JSON.parse, which is exact about them. */
  string() {
    this.expect('"');
    const start = this.at - 1;
    while (this.at < this.text.length && this.text[this.at] !== '"') this.at += this.text[this.at] === "\\" ? 2 : 1;
    /** @type {string} */
    const value = JSON.parse(this.text.slice(start, ++this.at));
    if (!isWellFormed(value)) this.sound = false;
    return value;
  }

  number() {
    const found = this.match(NUMBER);
    if (!found) throw new SyntaxError(`no value at ${this.at}`);
    const [literal, sign, whole, fraction = "", exponent = ""] = found;
    if (!fraction && !exponent) return BigInt(literal);
    return new Decimal(sign, whole + fraction, BigInt(exponent || 0) - BigInt(fraction.length));
  }

  /** The next character after any whitespace. */
  peek() {
    this.match(SPACE);
    return this.text.at(this.at);
  }

  /** @param {string} character */
  take(character) {
    const found = this.peek() === character;
    if (found) this.at++;
    return found;
  }

  /** @param {string} character */
  expect(character) {
    if (!this.take(character)) throw new SyntaxError(`no ${character} at ${this.at}`);
  }

  /** @param {RegExp} sticky */
  match(sticky) {
    sticky.lastIndex = this.at;
    const found = sticky.exec(this.text);
    if (found) this.at = sticky.lastIndex;
    return found;
  }
}
