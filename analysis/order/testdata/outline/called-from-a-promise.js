module.exports = function load(request) {
  request.then(() => {
    process.nextTick(() => console.log('tick'));
    Promise.resolve().then(() => console.log('promise'));
  });
};

/* expected
2: 1 microtask; before line 4
3: 3 nextTick; after line 4
4: 2 microtask; after line 2; before line 3
*/
