exports.named = () => {};
exports.isMain = require.main === module;
