// Waiting to try again, ever longer: a tunnel may count every request.

const FIRST = 300, GROWTH = 1.3, LONGEST = 60000; // ms
const waiting = new Set();

export const delay = (failures) => Math.min(LONGEST, FIRST * GROWTH ** failures);

export const backOff = (failures) => rest(delay(failures));

export function rest(ms) {
  return new Promise((resolve) => {
    const done = () => {
      waiting.delete(done);
      resolve();
    };
    waiting.add(done);
    setTimeout(done, ms);
  });
}

// End every wait: someone is looking, or the table has been heard from.
export function wake() {
  for (const done of [...waiting]) done();
}

for (const sign of ["online", "pointerdown", "visibilitychange"]) addEventListener(sign, wake, true);
