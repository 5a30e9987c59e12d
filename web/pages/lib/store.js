// JSON values that outlive a reload. Where the browser refuses storage, they last as long as the page.

/** @param {() => Storage} storage */
function store(storage) {
  /** @type {Map<string, any>} */
  const unsaved = new Map();
  return {
    /**
     * @param {string} key
     * @returns {any} null if there is none
     */
    get(key) {
      if (unsaved.has(key)) return unsaved.get(key);
      try {
        return JSON.parse(storage().getItem(`usher.${key}`) ?? "null");
      } catch {
        return null;
      }
    },
    /**
     * @param {string} key
     * @param {any} value null removes it
     */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(`usher.${key}`);
        else storage().setItem(`usher.${key}`, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
    clear() {
      unsaved.clear();
      try {
        const own = Object.keys(storage()).filter((key) => key.startsWith("usher."));
        for (const key of own) storage().removeItem(key);
      } catch {
        // Then nothing was stored.
      }
    },
  };
}

/** Shared by the browser's tabs, and kept when it closes. */
export const browserStore = store(() => localStorage);

/** This tab's own. */
export const tabStore = store(() => sessionStorage);
