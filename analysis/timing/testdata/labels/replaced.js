// A comment that mentions useFakeTimers fakes nothing.
class Store {
  read(done) { done(); }
  async load() {}
  show() {
    this.read(() => {}); //» read ⇒ its callback runs in more than one way · at once, on line 3; or timer, set up on line 11 //» () => ⇒ runs in more than one way · at once, on line 3; or timer, set up on line 11
    this.load();
  }
}
class SlowStore extends Store {
  read(done) { setTimeout(done, 10); } //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 10 ms //» done ⇒ runs after sync code · timer, no sooner than 10 ms
  async load() { await fetch('/'); } //» await ⇒ runs after sync code · microtask, once the fetch on line 12 has its reply //» fetch ⇒ schedules · it returns a promise at once, which settles when the fetch on line 12 has its reply
}
const plain = new Store();
plain.read(() => {}); //» () => ⇒ runs now · plain.read calls it before returning, on line 3
const api = { get(done) { done(); } };
jest.spyOn(api, 'get');
api.get(() => {}); //» () => ⇒ unknown · api.get may be replaced on line 17, so it may call this now, later or never
globalThis.setImmediate = (task) => task();
setImmediate(() => {}); //» () => ⇒ unknown · setImmediate may be replaced on line 19, so it may call this now, later or never

const cleared = setTimeout(() => {}, 10); //» setTimeout ⇒ its callback never runs · it is cleared on line 23, before any timer can fire //» () => ⇒ never runs · it is cleared on line 23, before any timer can fire
clearTimeout(cleared);
const limit = setTimeout(() => {}, 10); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 10 ms; not at all if it is first cleared on line 25 //» () => ⇒ runs after sync code · timer, no sooner than 10 ms; not at all if it is first cleared on line 25
exports.stop = () => clearTimeout(limit);
setInterval(() => {}, 10).unref(); //» setInterval ⇒ its callback runs after sync code · timer, repeating, each time no sooner than 10 ms; it is unref'd, so only while something else keeps the process alive //» () => ⇒ runs after sync code · timer, repeating, each time no sooner than 10 ms; it is unref'd, so only while something else keeps the process alive
exports.use = async (open) => {
  {
    await using file = open(); //» await ⇒ runs after sync code · microtask, once the scope of the await using on line 29 has ended and its resource is disposed of
    console.log('open'); //» console.log ⇒ runs now · with the sync code of each call of this function
  }
  console.log('closed'); //» console.log ⇒ runs after sync code · microtask, once the scope of the await using on line 29 has ended and its resource is disposed of
};
