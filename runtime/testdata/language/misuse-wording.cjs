async function load() {}
const api = { load };
let nothing;
for (const misuse of [
  () => new load(),
  () => Promise(),
  () => BigInt(1.5),
  () => 'a'.repeat(-1),
  () => 'key' in nothing,
  () => [...load()],
  () => Math.max(...[...api.load()]),
  () => {
    const [first] = load();
  },
  () => {
    for (const each of api.load());
  },
]) {
  try {
    misuse();
  } catch (error) {
    console.log(String(error));
  }
}
