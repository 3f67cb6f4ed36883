exports.early = true;
exports.seen = Object.keys(require('../commonjs.cjs')).join();
