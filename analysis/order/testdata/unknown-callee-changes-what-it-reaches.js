let calls = 0;
const settings = { retries: 1 };
const untouched = { retries: 2 };
subscribe(settings, () => {
  calls++;
  console.log('notified');
});
console.log(calls);
console.log(settings.retries);
console.log(untouched.retries);

/* expected
8: sync output
9: sync output
10: sync "2"
4: unknown callback; may run; subscribe is not visible here, so it may call this now, later or never.
6: unknown "notified"; may run
unknown at 4: subscribe is not visible here, so it may print or schedule more
unknown at 4: code that is not followed can reach this function, and may call it and those that it uses at any time
complete: false
*/
