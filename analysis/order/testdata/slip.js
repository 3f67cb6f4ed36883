const total = 3;
console.log('before');
setTimout(() => {});
console.log(totla);
console.log('after');

/* expected
2: sync "before"
4: sync output; may run
5: sync "after"; may run
1: sync output; may run
3: unknown callback; may run; setTimout is not visible here, so it may call this now, later or never.
unknown at 3: setTimout is declared nowhere, and may be a slip for setTimeout, so this may throw a ReferenceError
unknown at 3: setTimout is not visible here, so it may print or schedule more
unknown at 3: code that is not followed can reach this function, and may call it and those that it uses at any time
unknown at 4: totla is declared nowhere, and may be a slip for total, so this may throw a ReferenceError
complete: false
*/
