import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

console.log(await Promise.race([sleep(0, 'sleep'), nextTurn('immediate')]));
