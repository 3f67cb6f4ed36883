const show = (error) => console.log(error.name, error.message);
for (const misuse of [() => new Promise(1), () => Promise.prototype.then.call({})]) {
  try {
    misuse();
  } catch (error) {
    show(error);
  }
}
Promise.all(1).catch(show);
Promise.race().catch(show);
Promise.any([]).catch(show);
Promise.try(() => JSON.missing.key).catch((error) => console.log(error.name));
const cycle = Promise.resolve().then(() => cycle);
cycle.catch(show);
console.log(Object.keys(Promise.withResolvers()), String(cycle));
