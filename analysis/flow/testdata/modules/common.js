exports = module.exports = function create() {
  return { run() {} };
};

exports.attached = function attached() {};
