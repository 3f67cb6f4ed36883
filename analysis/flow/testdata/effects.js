const fs = require('fs');
const zip = require('legacy-zip');

function reads() { // effects: [blocks]
  return ['a'].map((name) => fs.readFileSync(name));
}

function defers() { // effects: [schedules]
  setTimeout(reads);
}

function packs() { // effects: [blocks]
  zip.pack();
}

function even(n) { // effects: [exits throws]
  if (n < 0) throw new RangeError('negative');
  return n === 0 || odd(n - 1);
}

function odd(n) { // effects: [exits throws]
  return n > 99 ? process.exit(1) : even(n - 1);
}

function catches() { // effects: [exits prints]
  try {
    even(2);
  } catch (error) {
    console.log(error);
  }
}

async function rejects() { // effects: [throws]
  throw new Error('late');
}

function starts(report) { // effects: [schedules writes unknown]
  rejects();
  fs.promises.writeFile('a', report());
}
