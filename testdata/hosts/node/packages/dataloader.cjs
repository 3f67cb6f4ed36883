const DataLoader = require('dataloader');

const users = new DataLoader(
  async (ids) => {
    console.log('batch', ids);
    return ids.map((id) => (id > 5 ? new Error(`no user ${id}`) : { id, friend: id + 2 }));
  },
  { maxBatchSize: 3 },
);

async function friendOf(id) {
  console.log(await users.load((await users.load(id)).friend));
}
for (const id of [1, 2, 1, 4]) friendOf(id).catch((error) => console.log(error.message));
Promise.resolve().then(() => users.load(5)).then(console.log);
process.nextTick(() => console.log('tick'));
setImmediate(async () => console.log((await users.clear(1).loadMany([1, 2, 9])).map((user) => user.id ?? user.message)));
