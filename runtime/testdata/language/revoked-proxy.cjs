// The variables of each step are previewed, and these throw at any touch.
const revocables = [{}, [], function () {}].map((target) => Proxy.revocable(target, {}));
const [object, array, callable] = revocables.map(({ proxy }) => proxy);
const heir = Object.create(object);
for (const { revoke } of revocables) revoke();
const holder = { object, array, callable, heir };
Promise.resolve().then(callable).catch((error) => console.log(error.name, Object.keys(holder)));
