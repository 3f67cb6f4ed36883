import { readFile } from 'node:fs/promises';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
async function constant() { return 1; }
async function passesOn(value) { return value; }
async function hops() { await null; await constant(); }
async function reads() { await readFile('a'); return 1; }
async function mayRead(cached) { if (!cached) await readFile('a'); }
async function forever() { await forever(); }

probe(1); // settles: now
probe({ then() {} }); // settles: unknown
probe(Promise.resolve()); // settles: now
probe(Promise.resolve(sleep(1))); // settles: timer
probe(Promise.resolve(elsewhere())); // settles: unknown
probe(new Promise((resolve) => resolve(1))); // settles: now
probe(new Promise((resolve) => resolve(constant()))); // settles: microtask
probe(new Promise((resolve) => { if (elsewhere()) resolve(); })); // settles: unknown
probe(new Promise(() => {})); // settles: unknown
probe(new Promise((resolve) => process.nextTick(resolve))); // settles: tick
probe(constant()); // settles: now
probe(passesOn(sleep(1))); // settles: unknown
probe(hops()); // settles: microtask
probe(reads()); // settles: I/O
probe(mayRead()); // settles: unknown
probe(forever()); // settles: unknown
probe(constant().then(() => 1)); // settles: microtask
probe(constant().then(() => sleep(1))); // settles: timer
probe(constant().then(elsewhere)); // settles: unknown
probe(Promise.all([constant(), 2])); // settles: microtask
probe(Promise.race([constant(), sleep(1)])); // settles: unknown
