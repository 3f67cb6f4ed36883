const async = require('async');
async.each((async function* () { yield 1; })(), /*^later*/(x, cb) => cb());
