// The line to Python. It takes one request at a time, so a request that is given up is never begun.

const NO_BODY = [204, 205, 304];

export class Python {
  // `on.alarm(text)` says whether all is stored. `ready` resolves once requests can be answered.
  constructor(on) {
    Object.assign(this, { on, queue: [], open: new Map(), current: null, count: 0, progress: 0 });
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.ready = new Promise((resolve, reject) => {
      this.worker.onerror = () => reject(new Error("Its files did not arrive."));
      this.worker.onmessage = ({ data }) => {
        if (data.broken) return reject(new Error(data.broken));
        on.alarm(data.alarm);
        this.home = data.home ?? data.head?.home ?? this.home; // it changes with the campaign
        if (data.home) resolve();
        else this.heard(data);
      };
    });
  }

  // As `fetch`, with the `url`, `method`, `headers` and `body` of a request.
  ask({ body = new ArrayBuffer(0), isPage, method = "GET", headers = {}, url }, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const call = { id: ++this.count, asked: JSON.stringify({ method, url, headers }), body, isPage, resolve, reject };
      signal?.addEventListener("abort", () => {
        this.queue = this.queue.filter((each) => each !== call);
        this.fail(call, signal.reason);
      });
      this.queue.push(call);
      this.next();
    });
  }

  fail(call, why) {
    call.reject(why);
    if (!this.open.delete(call.id)) return;
    call.stream?.error(why);
    this.worker.postMessage({ id: call.id });
  }

  next() {
    if (this.current || !(this.current = this.queue.shift())) return;
    const { id, asked, body } = this.current;
    this.open.set(id, this.current);
    this.progress = 0;
    this.worker.postMessage({ id, asked, body: new Uint8Array(body) }, [body]);
  }

  heard({ id, head, body, more, ended }) {
    const call = this.open.get(id);
    if (id === this.current?.id) {
      this.current = null;
      this.next();
    }
    if (!call || call.isOvertaken) return;
    if (ended) return this.fail(call, new TypeError("The table did not answer."));
    if (head) {
      const stream = new ReadableStream({ start: (controller) => (call.stream = controller) });
      call.resolve(new Response(NO_BODY.includes(head.status) ? null : stream, head));
    }
    call.stream.enqueue(body);
    if (!more && this.open.delete(id)) call.stream.close();
  }

  // Long work says how far it is. True if it should stop: it was cancelled, or its page is being left.
  pulse(done) {
    this.progress = Math.max(this.progress, done);
    this.current.isOvertaken = this.queue.some(({ isPage }) => isPage);
    return this.current.isOvertaken || !this.open.has(this.current.id);
  }
}
