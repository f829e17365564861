// The server's events. EventSource shows neither a ping nor a status, so it can tell neither a dead
// connection from a quiet table, nor a revoked link from a bad network.
import { backOff } from "./retry.js";

const SILENCE = 6000; // ms; the server pings every 2 seconds
const SHUT_OUT = 403, UNKNOWN = 404;
export const PUT_AWAY = 410;

// Calls `on.message(data)`, or the function of an event's name; `on.lost()` when the stream breaks,
// and `on.refused(status, text)` when the table will not have this link.
export async function follow(address, on) {
  let attempt;
  // A browser allows only six streams to a host, and a phone that sleeps drops its own.
  document.addEventListener("visibilitychange", () => attempt?.abort());
  for (let failures = 0; ; failures++) {
    if (!document.hidden) {
      const began = Date.now();
      const { status, heard } = await read(address, (attempt = new AbortController()), on);
      if (status === UNKNOWN) return;
      if (heard - began > SILENCE) failures = 0;
      on.lost?.();
    }
    if (document.hidden) failures = 0;
    await backOff(failures);
  }
}

// Until it ends. Gives the status of a refusal, or when the table was last heard.
async function read(address, attempt, on) {
  let watchdog, heard;
  const alive = () => {
    heard = Date.now();
    clearTimeout(watchdog);
    watchdog = setTimeout(() => attempt.abort(), SILENCE);
  };
  try {
    alive();
    const answer = await fetch(address, { signal: attempt.signal, cache: "no-store" });
    const { status } = answer;
    if (!answer.headers.has("X-Vade")) return {}; // a tunnel's own page revokes nothing
    if ([SHUT_OUT, UNKNOWN, PUT_AWAY].includes(status)) on.refused(status, await answer.text());
    if (!answer.ok) return { status };
    const reader = answer.body.getReader(), decoder = new TextDecoder();
    for (let rest = "", part; !(part = await reader.read()).done; ) {
      alive();
      const events = (rest + decoder.decode(part.value, { stream: true })).split("\r\n\r\n");
      rest = events.pop();
      for (const event of events) dispatch(event.split("\r\n"), on);
    }
  } catch {
    // broken off, which is one more way for it to end
  } finally {
    clearTimeout(watchdog);
    attempt.abort();
  }
  return { heard };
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
