import { readFile } from 'node:fs/promises';
import { pause } from './lib/counter.mjs';
import { db } from 'database';

const RETRY_MS = 2 * 50;

// function: route
export async function route(request, response) {
  console.log('received');
  const user = await db.find(request.params.id);
  if (!user) return response.sendStatus(404);
  await pause(RETRY_MS);
  console.log('answering');
}

// function: cached
export function cached(key, callback) {
  if (key.length === 0) return callback();
  setTimeout(() => console.log('timer'), 0);
  queueMicrotask(() => console.log('microtask'));
}

// function: readAll
export async function readAll(paths) {
  for (const path of paths) console.log((await readFile(path)).length);
}

// function: walk
export function walk(node) {
  if (node.left) walk(node.left);
  setImmediate(() => console.log('walked'));
}

// function: Poller.start
export class Poller {
  start() {
    this.schedule();
    console.log('started');
  }

  schedule() {
    setImmediate(() => console.log('polling'));
  }
}

/* expected
# route
9: sync "received"
10: sync yield
10: microtask resume
12: microtask yield; may run
12: microtask resume; may run
13: microtask "answering"; may run
unknown at 10: db.find is not visible here, so it may print or schedule more
unknown at 11: this depends on db.find(), which is not known here, so both ways are followed
unknown at 11: response.sendStatus is not visible here, so it may print or schedule more
complete: false
# cached
20: microtask callback; may run
20: microtask "microtask"; may run
19: timer callback; may run
19: timer "timer"; may run
unknown at 18: callback is not visible here, so it may print or schedule more
unknown at 18: this depends on key.length, which is not known here, so both ways are followed
complete: false
# readAll
25: sync or microtask yield; may run; may repeat
25: microtask resume; may run; may repeat
25: microtask output; may run; may repeat
unknown at 25: this depends on paths, which is not known here, so both ways are followed
unknown at 25: this may repeat any number of times, so nothing after its first rounds is certain
complete: false
# walk
31: immediate callback
31: immediate "walked"
unknown at 30: the recursive call of walk is not followed, so it may print or schedule more
complete: false
# Poller.start
38: sync "started"
42: immediate callback
42: immediate "polling"
complete: true
*/
