'use strict';

exports.WebAssembly = binding.requireEngine('missing')('WebAssembly');
