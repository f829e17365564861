// The server's events. EventSource shows neither a ping nor a status, so it can tell neither a dead
// connection from a quiet table, nor a revoked link from a bad network.
import { backOff, rest } from "./retry.js";

const SILENCE = 6000; // ms; the server pings every 2 seconds
const OFTEN = 2000, SELDOM = 15000, BEFORE_NEXT_STREAM = 300000; // ms, when it has to ask
const SHUT_OUT = 403, UNKNOWN = 404;
export const PUT_AWAY = 410;

const KEPT_DRAWINGS = 4;
let kept = []; // the newest first

// Calls `on.drawn(html)`, or the function of an event's name; `on.lost()` when the stream breaks,
// and `on.refused(status, text)` when the table will not have this link. A browser allows only six
// streams to a host, so a hidden page has none. It asks now and then, if `on.mayBeWanted()`.
export async function follow(address, on) {
  let attempt, asksUntil = "asks" in document.documentElement.dataset ? Infinity : 0;
  document.addEventListener("visibilitychange", () => attempt?.abort());
  for (let failures = 0; ; ) {
    if (document.hidden) await rest(SELDOM);
    if (document.hidden && !on.mayBeWanted?.()) continue;
    const began = Date.now(), asks = document.hidden || began < asksUntil;
    const { status, heard, silent } = await read(address, asks, (attempt = new AbortController()), on);
    if (status === UNKNOWN) return;
    if (document.hidden || (heard && (asks || heard - began > SILENCE))) failures = 0;
    if (asks && heard) {
      if (!document.hidden) await rest(on.drawn ? OFTEN : SELDOM);
    } else if (silent && !heard && !asks) {
      asksUntil = Date.now() + BEFORE_NEXT_STREAM; // a proxy may be holding the stream back
    } else {
      on.lost?.();
      await backOff(failures++);
    }
  }
}

// Until it ends. Gives the status of a refusal, or when the last event was heard.
async function read(address, asks, attempt, on) {
  let watchdog, heard, silent;
  const alive = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      silent = true;
      attempt.abort();
    }, SILENCE);
  };
  try {
    alive();
    const headers = { "Last-Event-ID": kept.map(({ id }) => id).join(" "), ...(asks && { "X-Once": "1" }) };
    // Cloudflare's quick tunnels hold back the answer to a GET, but not to a POST.
    const answer = await fetch(address, { method: "POST", headers, signal: attempt.signal });
    const { status } = answer;
    if (!answer.headers.has("X-Vade")) return {}; // a tunnel's own page revokes nothing
    if ([SHUT_OUT, UNKNOWN, PUT_AWAY].includes(status)) on.refused(status, await answer.text());
    if (!answer.ok) return { status };
    const reader = answer.body.getReader(), decoder = new TextDecoder();
    for (let begun = "", part; !(part = await reader.read()).done; ) {
      alive();
      const events = (begun + decoder.decode(part.value, { stream: true })).split("\r\n\r\n");
      begun = events.pop();
      if (events.length) heard = Date.now();
      for (const event of events) dispatch(event, on);
    }
  } catch {
    // broken off, which is one more way for it to end
  } finally {
    clearTimeout(watchdog);
    attempt.abort();
  }
  return { heard, silent };
}

function dispatch(event, on) {
  const [, kind, data] = event.match(/^event: (\w+)\r\ndata: (.*)/s) ?? [];
  try {
    if (kind === "patch") on.drawn(patched(JSON.parse(data)));
    else on[kind]?.();
  } catch (error) {
    reportError(error); // it is no fault of the connection's
  }
}

// See patches.py. A patch is `of` some of the drawings that are kept.
function patched({ id, of, pieces }) {
  const known = of.flatMap((old) => kept.find((each) => each.id === old).lines);
  const lines = pieces.flatMap((piece) => {
    if (Array.isArray(piece)) return known.slice(...piece);
    known.push(piece);
    return piece;
  });
  kept = [{ id, lines }, ...kept.filter((each) => each.id !== id)].slice(0, KEPT_DRAWINGS);
  return lines.join("\n");
}
