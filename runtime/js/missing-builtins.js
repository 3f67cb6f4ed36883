'use strict';

const missing = binding.requireEngine('missing');

for (const name of ['DisposableStack', 'AsyncDisposableStack', 'WebAssembly']) exports[name] = missing(name);
