const timer = setTimeout(() => console.log('timed out'), 100);
onReply(() => clearTimeout(timer));
setTimeout(() => console.log('unrelated'), 200);

/* expected
1: timer "timed out"; may run
3: timer "unrelated"
2: unknown callback; may run; onReply is not visible here, so it may call this now, later or never.
unknown at 2: onReply is not visible here, so it may print or schedule more
unknown at 2: code that is not followed can reach this function, and may call it and those that it uses at any time
complete: false
*/
