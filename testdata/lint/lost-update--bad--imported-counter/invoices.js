const { appendFile } = require('node:fs/promises');
let last = 0;
exports.nextNumber = async () => {
  const number = last + 1;
  await appendFile('invoices.log', `${number}\n`);
  last = number; // want lost-update
  return number;
};
