// Sending a move so that it is made once, or is known not to have been (see only_once.py).
import { backOff, wake } from "./retry.js";

export const MADE = 204, WITHDRAWN = 205;
const UNDER_WAY = 202, TOO_MANY = 429, UNAVAILABLE = 503;
const PATIENCE = 4000, GIVE_UP = 7000, TRIES = 3, PAUSE = 500; // ms

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The table's whole answer, or null if none comes in time. A tunnel's says nothing of the move.
export async function post(address, body, patience = PATIENCE) {
  const attempt = new AbortController();
  const timer = setTimeout(() => attempt.abort(), patience);
  try {
    const answer = await fetch(address, { method: "POST", body, headers: { "X-Live": "1" }, signal: attempt.signal });
    if (!answer.headers.has("X-Vade") || answer.status === TOO_MANY) return null;
    return { status: answer.status, heads: answer.headers.get("X-Heads"), text: await answer.text() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

export class Delivery {
  constructor(address, body) {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    Object.assign(this, { address, body, id, began: Date.now(), sent: 0 });
  }

  // The table's answer, or null if it has not been heard from for too long.
  async ask() {
    for (let failed = 0, heard = Date.now(); failed < TRIES && Date.now() - heard < GIVE_UP; await pause(PAUSE)) {
      const answer = await this.send();
      if (!answer) failed++;
      else if (answer.status !== UNDER_WAY) return answer;
      else [failed, heard] = [0, Date.now()];
    }
    return null;
  }

  // Once this is answered, no copy that is still on its way can be made.
  async withdraw() {
    for (let failures = 0; ; await backOff(failures++)) {
      const answer = await this.send({ _withdraw: "yes" });
      if (answer && answer.status !== UNDER_WAY) return answer;
    }
  }

  async send(more = {}) {
    const body = new URLSearchParams(this.body), waited = Math.min(1e9 - 1, Math.max(0, Date.now() - this.began));
    for (const [name, value] of Object.entries({ _id: this.id, _waited: waited, ...more })) body.set(name, value);
    const isRepeat = this.sent++ > 0, answer = await post(this.address, body);
    // A table that cannot read its campaign has not looked whether an earlier copy was made.
    if (!answer || (isRepeat && answer.status === UNAVAILABLE)) return null;
    wake();
    return answer;
  }
}
