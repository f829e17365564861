// A page's moves, sent one at a time in the order that they were tapped.
import { Delivery, MADE, WITHDRAWN } from "./delivery.js";

// A move has an `address`, a `body` and any `post`. `on.settled(move, answer)` is called once for
// each, and `on.changed()` whenever `waiting` or `inDoubt` has.
export class Outbox {
  constructor(on) {
    // `led` has each head of a scene that a move from this page has left, and that move.
    Object.assign(this, { on, waiting: [], inDoubt: false, led: new Map() });
  }

  // Whether this very tap, on the scene as it was then drawn, has been taken already.
  has(move) {
    const taken = [...this.waiting, ...this.since(move.body.get("follows"))];
    return taken.some((each) => `${each.address} ${each.body}` === `${move.address} ${move.body}`);
  }

  add(move) {
    const isIdle = this.waiting.push(move) === 1;
    this.on.changed();
    if (isIdle) this.sendAll();
  }

  *since(head) {
    for (let move; (move = this.led.get(head)); head = move.head) yield move;
  }

  async sendAll() {
    while (this.waiting.length) {
      const move = this.waiting[0], answer = await this.deliver(move);
      const [before, head] = answer.heads?.split(" ") ?? [];
      if (before !== head) this.led.set(before, { address: move.address, body: move.body, head });
      // None may overtake a move that was lost.
      const settled = this.waiting.splice(0, this.inDoubt && answer.status !== MADE ? Infinity : 1);
      for (const each of settled.reverse()) this.on.settled(each, each === move ? answer : { status: WITHDRAWN });
      this.inDoubt = false;
      this.on.changed();
    }
  }

  async deliver({ address, body, isAnswer, post }) {
    // It may follow this page's own moves unseen, but nobody else's. A die is for one call alone.
    const own = isAnswer ? undefined : [...this.since(body.get("follows"))].pop();
    const sent = new URLSearchParams(body);
    if (own) sent.set("follows", own.head);
    if (post) sent.set("_post", post);
    const delivery = new Delivery(address, sent), answer = await delivery.ask();
    if (answer) return answer;
    this.inDoubt = true;
    this.on.changed();
    return delivery.withdraw();
  }
}
