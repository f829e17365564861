// The server's events. EventSource shows neither a ping nor a status, so it can tell neither a dead
// connection from a quiet table, nor a revoked link from a bad network.
import { parse } from "./morph.js";

const SILENCE = 6000; // ms; the server pings every 2 seconds
const RETRY = 1000;
const CLOSED = [403, 404, 410];

// Calls `on.message(data)`, `on.away()`, `on.gone()` and `on.lost()`. Gives a function that stops it.
export function follow(address, on) {
  let attempt, retry, stopped = false;
  async function connect() {
    attempt = new AbortController();
    await read(address, attempt, on).catch(() => {});
    if (stopped) return;
    on.lost();
    retry = setTimeout(connect, RETRY);
  }
  connect();
  return () => {
    stopped = true;
    clearTimeout(retry);
    attempt.abort();
  };
}

async function read(address, attempt, on) {
  let watchdog;
  const heard = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => attempt.abort(), SILENCE);
  };
  try {
    heard();
    const answer = await fetch(address, { signal: attempt.signal, cache: "no-store" });
    if (!answer.headers.get("Content-Type")?.startsWith("text/event-stream")) return await refused(answer, on);
    const reader = answer.body.getReader(), decoder = new TextDecoder();
    for (let rest = "", part; !(part = await reader.read()).done; ) {
      heard();
      const events = (rest + decoder.decode(part.value, { stream: true })).split("\r\n\r\n");
      rest = events.pop();
      for (const event of events) dispatch(event.split("\r\n"), on);
    }
  } finally {
    clearTimeout(watchdog);
    attempt.abort();
  }
}

// A tunnel that is down has error pages of its own, and those revoke nothing.
async function refused(answer, on) {
  if (CLOSED.includes(answer.status) && parse(await answer.text()).getElementById("announcer")) on.gone();
}

function dispatch(lines, on) {
  const field = (name) => lines.filter((line) => line.startsWith(name)).map((line) => line.slice(name.length));
  const [kind = "message"] = field("event: "), data = field("data: ");
  try {
    if (data.length) on[kind]?.(data.join("\n"));
  } catch (error) {
    reportError(error); // it is no fault of the connection's
  }
}
