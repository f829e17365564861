// Python's data folder is in memory. This keeps a copy of it in IndexedDB.

export const FOLDER = "/data";
const OWNER = "owner"; // the tab that read it last, which alone may write

const result = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = () => reject(request.error ?? new Error("Another tab has the campaign."));
});

export class Storage {
  // Rejects if the browser gives this site no storage.
  static async open(name) {
    const opening = indexedDB.open(name), id = crypto.randomUUID();
    opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "path" });
    const db = await result(opening), transaction = db.transaction("files", "readwrite");
    const all = transaction.objectStore("files").getAll();
    transaction.objectStore("files").put({ path: OWNER, id });
    await result(transaction);
    return Object.assign(new Storage(), { db, id, found: all.result.filter(({ path }) => path !== OWNER) });
  }

  restore(FS) {
    for (const { path, data, time } of this.found) {
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, data, { canOwn: true });
      FS.utime(path, time, time);
    }
    Object.assign(this, { FS, found: null, since: Date.now() });
    this.times = new Map(this.files(FOLDER));
  }

  *files(folder) {
    for (const name of this.FS.readdir(folder).filter((name) => name !== "." && name !== "..")) {
      const path = `${folder}/${name}`, { mode, mtime } = this.FS.stat(path);
      if (this.FS.isDir(mode)) yield* this.files(path);
      else yield [path, mtime.getTime()];
    }
  }

  // Whatever has changed is on the disk when this resolves: all of it, or none.
  async store() {
    const now = Date.now(), times = new Map(this.files(FOLDER));
    // A file that was written in the very tick of the last look may have been written again.
    const changed = [...times].filter(([path, time]) => time !== this.times.get(path) || time === this.since);
    const gone = [...this.times.keys()].filter((path) => !times.has(path));
    if (changed.length || gone.length) {
      const records = changed.map(([path, time]) => ({ path, time, data: this.FS.readFile(path) }));
      const transaction = this.db.transaction("files", "readwrite", { durability: "strict" });
      const files = transaction.objectStore("files");
      files.get(OWNER).onsuccess = ({ target }) => {
        if (target.result?.id !== this.id) return transaction.abort();
        for (const record of records) files.put(record);
        for (const path of gone) files.delete(path);
      };
      await result(transaction);
    }
    Object.assign(this, { times, since: now });
  }
}
