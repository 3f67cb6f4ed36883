try { throw 1; } catch (e) { var e = 2; }
console.log(e);

/* expected
unknown at 1: `var e` is not modelled, so what follows is not predicted
complete: false
*/
