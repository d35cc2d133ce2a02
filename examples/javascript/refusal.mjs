/** The format's "no", as opposed to a failure of this program. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string[]} [subject]
   */
  constructor(code, subject) {
    super(code);
    this.code = code;
    this.subject = subject;
  }
}

/**
 * Runs `step`, and throws what `reword` makes of its refusal instead. Other errors pass through.
 * @template T
 * @param {() => T} step
 * @param {(refusal: Refusal) => Refusal} reword
 */
export function rewording(step, reword) {
  try {
    return step();
  } catch (error) {
    throw error instanceof Refusal ? reword(error) : error;
  }
}

/**
 * Runs `step`, and reports its refusal behind `prefix` (G5, D6).
 * @template T
 * @param {string} prefix
 * @param {() => T} step
 */
export function behind(prefix, step) {
  return rewording(step, ({ code, subject }) => new Refusal(prefix + code, subject));
}
