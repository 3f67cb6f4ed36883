const later = (...args) => setTimeout(...args); later(/*^later*/() => {}, 1);
const call = (name, run) => run(); const logged = (...args) => call(...args); logged('a', /*^now*/() => {});
const { pipeline } = require('stream'); pipeline([1], /*^now*/async (source) => {}, /*^later*/() => {});
require('async_hooks').AsyncLocalStorage.snapshot()(/*^now*/() => {});
const target = new EventTarget(); target.addEventListener('a', { /*^stack*/handleEvent() {} }); target.dispatchEvent(new Event('a'));
const crypto = require('crypto'); crypto.sign(null, Buffer.from('a'), crypto.generateKeyPairSync('ed25519').privateKey, /*^later*/() => {});
module.exports = { later };
