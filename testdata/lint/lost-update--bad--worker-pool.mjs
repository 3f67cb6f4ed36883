const urls = ['/a', '/b', '/c'];
let bytes = 0;
async function worker() {
  while (urls.length) {
    bytes += (await (await fetch(urls.pop())).text()).length; // want lost-update
  }
}
await Promise.all(Array.from({ length: 3 }, () => worker()));
