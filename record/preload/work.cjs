// What is known of a timer, a handle, a request or a promise, kept on the object itself.
'use strict';

/** @typedef {import('./stacks.cjs').Stack} Stack */
/**
 * A request or a test. `source` has its `name`, which a test gets only after its resource is made.
 * @typedef {{ kind: 'request' | 'test', source: { name: string, socket?: object }, id?: number }} Group
 */

let groupCount = 0;

class Work {
  /** Its own stack, where the budget allowed one. @type {Stack | undefined} */
  stack;
  /** @type {WeakRef<any> | undefined} */
  resource;
  /** The async function that an await is in, or what waits for any other promise. @type {Work | undefined} */
  next;
  /** The job that made it. */
  parent = 0;
  madeMs = 0;
  /** A timer's delay, which Node forgets when it is cleared. */
  delayMs = 0;
  isTask = true;
  /** An AsyncResource, which runs within some other job. */
  isScope = false;
  isAccepted = false;
  /** A promise that was handed to Promise.race or Promise.any, and so may be abandoned. */
  isRaced = false;
  hasRun = false;
  /** The promise of an async function that has gone on after an await. */
  hasResumed = false;
  /** @type {Work | undefined} */
  #heir;

  /** @param {string} type as async_hooks names it @param {Work} [maker] */
  constructor(type, maker) {
    this.type = type;
    /** @type {Group | undefined} */
    this.group = maker?.group;
    /** The nearest stack with the user's frames: its own, or that of what led to it. @type {Stack | undefined} */
    this.origin = maker?.origin;
    /** Names the slow timer whose firing led to it. @type {string | undefined} */
    this.chore = maker?.chore;
    if (type === 'PROMISE' || type === 'unsampled') this.isTask = false;
  }

  /** Stands for all the ticks and promises that this work makes and that get no stack. @returns {Work} */
  heir() {
    if (this.type === 'unsampled') return this;
    this.#heir ??= new Work('unsampled', this);
    return this.#heir;
  }

  forgetHeir() {
    this.#heir = undefined;
  }

  /** Whether the user's code was on the stack when it was made. */
  isUsers() {
    return this.stack !== undefined && this.stack === this.origin;
  }

  isTimer() {
    return this.type === 'Timeout' || this.type === 'Interval';
  }

  /** Whether a timer has ended, or a handle has been collected. */
  isOver() {
    const resource = this.resource?.deref();
    return resource === undefined || resource._destroyed === true;
  }

  describe(group = this.group) {
    const { type, parent, madeMs, origin } = this;
    return { type, parent, madeMs, stack: origin, isUsers: this.isUsers(), group: describeGroup(group) };
  }
}

/** @param {Group | undefined} group */
function describeGroup(group) {
  // node:test's root is a test too.
  if (!group || group.source.name === '<root>') return undefined;
  group.id ??= ++groupCount;
  return { id: group.id, kind: group.kind, name: String(group.source.name) };
}

// A constructor that returns its argument lets a subclass put a private field on any object.
// Unlike a symbol, nothing can see it, and unlike a WeakMap, it costs the collector nothing.
class Same {
  /** @param {object} object */
  constructor(object) {
    // biome-ignore lint/correctness/noConstructorReturn: see above
    return object;
  }
}

class Stamp extends Same {
  /** @type {Work} */
  #work;

  /** @param {object} object @param {Work} work */
  constructor(object, work) {
    super(object);
    this.#work = work;
  }

  /** @param {object} object @param {Work} work */
  static stamp(object, work) {
    if (#work in object) object.#work = work;
    else new Stamp(object, work);
  }

  /** @param {object} object @returns {Work | undefined} */
  static workOf(object) {
    return #work in object ? object.#work : undefined;
  }
}

module.exports = { Work, describeGroup, stamp: Stamp.stamp, workOf: Stamp.workOf };
