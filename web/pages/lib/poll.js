// Keeps a page fresh by asking again.

/**
 * Runs `task` now, and then `everyMs` after each run has ended, so runs never overlap or pile up.
 * A hidden tab rests unless `whileHidden` is set, and catches up when it is shown or back online.
 * @param {() => Promise<unknown>} task
 * @param {{everyMs: number, whileHidden?: boolean, report: (error: unknown) => void}} options
 *   `report` gets what a run threw, or null after a good one
 * @returns {() => Promise<void>} runs it out of turn; resolves after a run that began after the call
 */
export function poll(task, { everyMs, whileHidden = false, report }) {
  let timer = 0;
  let latest = Promise.resolve();
  let queued = false;

  async function run() {
    queued = false;
    clearTimeout(timer);
    try {
      await task();
      report(null);
    } catch (error) {
      report(error);
    }
    timer = setTimeout(wake, everyMs);
  }

  function refresh() {
    if (!queued) latest = latest.then(run);
    queued = true;
    return latest;
  }

  function wake() {
    if (whileHidden || !document.hidden) refresh();
  }

  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  refresh();
  return refresh;
}
