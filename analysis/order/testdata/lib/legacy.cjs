console.log('legacy loaded');
exports.name = 'legacy';
