/** @import { Call } from "./call.js" */

/**
 * Calls in the order of their coming; each is in one line at most. It is a linked list, since a Map
 * that is filled and emptied this fast keeps the garbage collector busier than all the rest.
 */
export class Line {
  size = 0;
  /** @type {Call | undefined} */
  first;
  /** @type {Call | undefined} */
  #last;

  /** @param {Call} call */
  add(call) {
    call.line?.remove(call);
    call.line = this;
    call.before = this.#last;
    if (this.#last) this.#last.after = call;
    else this.first = call;
    this.#last = call;
    this.size++;
  }

  /** @param {Call} call */
  remove(call) {
    if (call.line !== this) return;
    if (call.before) call.before.after = call.after;
    else this.first = call.after;
    if (call.after) call.after.before = call.before;
    else this.#last = call.before;
    call.line = call.before = call.after = undefined;
    this.size--;
  }

  /** Replies come nearly in order, so the search is short. @param {number} id */
  find(id) {
    let call = this.first;
    while (call && call.id !== id) call = call.after;
    return call;
  }

  toArray() {
    const calls = [];
    for (let call = this.first; call; call = call.after) calls.push(call);
    return calls;
  }
}
