const user = undefined;
Promise.resolve()
  .then(() => user.name)
  .catch((e) => console.log(e.message));
Promise.all(5).catch((e) => console.log(e.name));
(async () => {
  const { a } = null;
})().catch((e) => console.log(e instanceof TypeError));
const p = Promise.resolve().then(() => p);
p.catch((e) => console.log(e.message));
Promise.any([Promise.reject(1), Promise.reject(2)]).catch((e) => console.log(e.name, e.errors, e.message));
try {
  setTimeout('x', 1);
} catch (e) {
  console.log(e.code);
}
