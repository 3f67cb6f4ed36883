const { Worker, isMainThread, parentPort } = require('worker_threads');
if (isMainThread) {
  new Worker(__filename).on('message', () => {
    let s = 0;
    for (let i = 0; i < 3e9; i++) s += i; // want heavy-loop
    console.log(s);
  });
} else parentPort.postMessage('go');
