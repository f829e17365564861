// Sending a move so that it is made once, or is known not to have been (see deliveries.py).

export const MADE = 204, WITHDRAWN = 205;
const UNDER_WAY = 202;
const NOT_THE_TABLES = [429, 502, 504]; // it was turned away on the road, perhaps on the way back
const PATIENCE = 4000, GIVE_UP = 7000, TRIES = 3, PAUSE = 500; // ms

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The whole answer, or null if none comes in time.
export async function post(address, body, patience = PATIENCE) {
  const attempt = new AbortController();
  const timer = setTimeout(() => attempt.abort(), patience);
  try {
    const answer = await fetch(address, { method: "POST", body, headers: { "X-Live": "1" }, signal: attempt.signal });
    return NOT_THE_TABLES.includes(answer.status) ? null : { status: answer.status, text: await answer.text() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

export class Delivery {
  constructor(address, body) {
    const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
    Object.assign(this, { address, body, id, began: Date.now() });
  }

  // The table's answer, or null if it has not been heard from for too long.
  async ask(more = {}) {
    for (let failed = 0, heard = Date.now(); failed < TRIES && Date.now() - heard < GIVE_UP; await pause(PAUSE)) {
      const body = new URLSearchParams(this.body), waited = Math.min(1e9 - 1, Math.max(0, Date.now() - this.began));
      for (const [name, value] of Object.entries({ _id: this.id, _waited: waited, ...more })) body.set(name, value);
      const answer = await post(this.address, body);
      if (!answer) failed++;
      else if (answer.status !== UNDER_WAY) return answer;
      else [failed, heard] = [0, Date.now()];
    }
    return null;
  }

  // Once this is answered, no copy that is still on its way can be made.
  async withdraw() {
    for (;;) {
      const answer = await this.ask({ _withdraw: "yes" });
      if (answer) return answer;
    }
  }
}
