export function debounce(action, ms) {
  let timer;
  return (...args) => {
    clearTimeout(timer);
    timer = setTimeout(() => action(...args), ms);
    console.log('postponed');
  };
}

export function load(url) {
  console.log('loading');
  return fetch(url)
    .then((reply) => reply.json())
    .then((data) => console.log(data))
    .catch((error) => console.error(error))
    .finally(() => console.log('done'));
}

/* expected
5: 2 timer · may run; after line 6
6: 1 sync
11: 1 sync
13: 2 microtask · may run; after line 11
14: 3 microtask · may run
15: 4 microtask · may run; before line 16
16: 5 microtask
*/
