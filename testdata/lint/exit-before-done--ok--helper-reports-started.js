const fs = require('fs');

function startBackup(file) {
  if (!fs.existsSync(file)) return false;
  fs.copyFile(file, `${file}.bak`, (err) => console.log(err ?? 'done'));
  return true;
}

if (!startBackup(process.argv[2])) {
  console.error('nothing to back up');
  process.exit(1);
}
