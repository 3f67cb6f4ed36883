const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const channels = require('node:diagnostics_channel');
const { stat } = require('node:fs/promises');

const storage = new AsyncLocalStorage();
const show = (where) => console.log(where, storage.getStore());
let bound;
for (const id of ['first', 'second']) {
  storage.run(id, async () => {
    process.nextTick(show, 'tick');
    bound ??= AsyncResource.bind(show);
    await null;
    storage.exit(show, 'exited');
    await new Promise((resolve) => setTimeout(resolve, id === 'first' ? 80 : 1));
    await stat(__filename);
    show('after I/O');
  });
}
show('outside');
bound('bound');

channels.subscribe('news', (message, name) => console.log(name, message));
channels.channel('news').publish({ id: 1 });
console.log(channels.hasSubscribers('other'), channels.tracingChannel('work').traceSync((a) => a + 1, {}, null, 1));
