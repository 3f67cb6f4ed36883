import { readFile } from 'node:fs/promises';
import { sleep, load } from './helpers.js';

const reply = fetch('/a'); //» fetch ⇒ schedules · it returns a promise at once, which settles when the fetch on line 4 has its reply
reply
  .then( //» then ⇒ its callback runs after sync code · microtask, once the fetch on line 4 has its reply
    (response) => response.json(), //» (response) => ⇒ runs after sync code · microtask, once the fetch on line 4 has its reply
    (error) => {}, //» (error) => ⇒ runs after sync code · microtask, only if reply is rejected
  )
  .finally(elsewhere); //» finally ⇒ its callback runs after sync code · microtask, once the result of then on line 6 settles: it is fulfilled only after the fetch on line 4, but may be rejected sooner //» elsewhere ⇒ runs after sync code · microtask, once the result of then on line 6 settles: it is fulfilled only after the fetch on line 4, but may be rejected sooner
Promise.resolve()
  .then(elsewhere); //» then ⇒ its callback runs after sync code · microtask, before any timer: the promise is already settled //» elsewhere ⇒ runs after sync code · microtask, before any timer: the promise is already settled
Promise.reject(new Error('no'))
  .then(elsewhere); //» then ⇒ its callback never runs · the promise is already rejected, so only a rejection handler runs //» elsewhere ⇒ never runs · the promise is already rejected, so only a rejection handler runs
new Promise(
  (resolve) => resolve(), //» (resolve) => ⇒ runs now · a promise's executor runs at once, inside new Promise
);

async function instant() {}

export async function steps(given, stream) {
  console.log('first'); //» console.log ⇒ runs now · with the sync code of each call of steps
  await null; //» await ⇒ runs after sync code · microtask, before any timer: the await on line 23 has no promise to wait for, but still yields
  console.log('second'); //» console.log ⇒ runs after sync code · microtask, before any timer: the await on line 23 has no promise to wait for, but still yields
  await instant(); //» await ⇒ runs after sync code · microtask, before any timer: the promise is already settled //» instant ⇒ runs now · it is async but has no await, so all its body runs before it returns its promise
  await given; //» await ⇒ runs after sync code · microtask, once given settles
  await given.load(); //» await ⇒ runs after sync code · microtask, once the result of given.load on line 27 settles
  await reply; //» await ⇒ runs after sync code · microtask, once the fetch on line 4 has its reply
  await sleep(30); //» await ⇒ runs after sync code · microtask, once the 30 ms timer on line 3 of helpers.js has fired //» sleep ⇒ schedules · it returns a promise at once, which settles when the 30 ms timer on line 3 of helpers.js has fired
  await load(); //» await ⇒ runs after sync code · microtask, once the result of load on line 30 settles: it is fulfilled only after the readFile on line 6 of helpers.js, but may be rejected sooner //» load ⇒ yields · it runs now as far as the await on line 6 of helpers.js, and returns a promise; the rest runs after sync code
  await Promise.resolve().then(() => 1); //» await ⇒ runs after sync code · microtask, once the result of then on line 31 settles, which needs no timer or I/O //» then ⇒ its callback runs after sync code · microtask, before any timer: the promise is already settled //» () => ⇒ runs after sync code · microtask, before any timer: the promise is already settled
  given.then(elsewhere); //» then ⇒ its callback runs after sync code · once given settles; a microtask if that is a native promise //» elsewhere ⇒ runs after sync code · once given settles; a microtask if that is a native promise
  for await (const chunk of stream) { //» await ⇒ runs after sync code · microtask, each time stream gives its next value or ends
    console.log(chunk); //» console.log ⇒ runs after sync code · microtask, each time stream gives its next value or ends
  }
}

export async function sometimes(cached) {
  if (!cached) await readFile('a'); //» await ⇒ runs after sync code · microtask, once the readFile on line 39 has finished //» readFile ⇒ schedules · it returns a promise at once, which settles when the readFile on line 39 has finished
  console.log('either'); //» console.log ⇒ runs in more than one way · at once, on line 40; or microtask, set up on line 39
}
sometimes(); //» sometimes ⇒ may yield · it runs now as far as the await on line 39, and returns a promise; the rest runs after sync code
