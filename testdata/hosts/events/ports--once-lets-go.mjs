import { once } from 'node:events';

const { port1, port2 } = new MessageChannel();
port1.postMessage({ n: 1 });
port1.postMessage({ n: 2 });
port1.postMessage({ n: 3 });
console.log(await once(port2, 'message'));
console.log(await once(port2, 'message'));
port2.once('message', (message) => console.log('last', message));
port1.postMessage({ n: 4 });
process.on('exit', () => console.log('exit'));
