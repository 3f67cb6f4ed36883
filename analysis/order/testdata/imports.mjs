import { count, bump } from './lib/counter.mjs';
import './lib/slow.mjs';
import legacy, { name } from './lib/legacy.cjs';

bump();
console.log(count, name, legacy.name);

/* expected
4: sync "counter loaded"
1: sync "slow starts"
1: sync "legacy loaded"
3: microtask "slow ends"
6: microtask "1 legacy legacy"
complete: true
*/
