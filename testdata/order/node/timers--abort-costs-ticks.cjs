const { setTimeout: sleep } = require('node:timers/promises');

const controller = new AbortController();
sleep(100, null, { signal: controller.signal }).catch((error) => console.log(error.name));
controller.abort();
sleep(100, null, { signal: controller.signal }).catch(() => console.log('aborted already'));
sleep('soon').catch((error) => console.log(error.code));
let chain = Promise.resolve();
for (let tick = 1; tick < 9; tick++) chain = chain.then(() => console.log('tick', tick));
