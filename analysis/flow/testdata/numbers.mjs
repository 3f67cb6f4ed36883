import { MINUTE } from './modules/source.mjs';

class Limits {
  static MAX = 5 * MINUTE;
}
const config = { rounds: 10 ** 3, tuned: 2 * 2 };
adjust((settings) => { settings.tuned = 1; });

let later;
later = 2 * 3;
let count = 0;
count++;

const twice = (ms = 50) => 2 * ms;
const half = (ms) => ms / 2;

probe(Limits.MAX); // number: 300000
probe(config.rounds); // number: 1000
probe(config.tuned); // number: NaN
probe(Math.floor(Math.pow(2, 4) / 3)); // number: 5
probe(Math.min(5, elsewhere)); // number: NaN
probe(Math.random()); // number: NaN
probe(1_000n * 0x10n); // number: 16000
probe('1' + 1); // number: NaN
probe(later); // number: NaN
probe(count); // number: NaN
probe(twice()); // number: 100
probe(twice(4)); // number: 8
probe(twice(elsewhere)); // number: NaN
probe(half(MINUTE)); // number: 30000
