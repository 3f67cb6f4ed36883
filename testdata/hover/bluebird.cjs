const B = require('bluebird');
B.resolve(1).then(/*^later*/() => {}); B.try(/*^now*/() => {}); B.map([1], /*^later*/x => x); B.resolve([1]).map(/*^later*/x => x); B.each([1], /*^later*/() => {});
new B(/*^now*/r => r()).tap(/*^later*/() => {}).asCallback(/*^later*/() => {});
const bcrypt = require('bcryptjs'); bcrypt.hash('a', 4, /*^later*/() => {});
