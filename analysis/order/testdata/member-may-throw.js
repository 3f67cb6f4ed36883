const commands = {
  list() {},
  fail() {
    throw new Error('no');
  },
};
const harmless = { list() {} };
harmless[process.argv[2]]?.();
console.log('start');
commands[process.argv[2]]?.();
console.log('end');

/* expected
9: sync "start"
11: sync "end"; may run
1: sync output; may run
7: unknown callback; may run; argv[2] is not visible here, so it may call this now, later or never.
unknown at 7: code that is not followed can reach this function, and may call it and those that it uses at any time
unknown at 10: this may call a function that throws, so both outcomes are followed
unknown at 10: this depends on argv[2], which is not known here, so both ways are followed
complete: false
*/
