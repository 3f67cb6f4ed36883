const { execSync } = require('node:child_process');
const fs = require('node:fs');

fs.writeSync(1, 'written\n');
execSync('echo child', { stdio: 'inherit' });

/* expected
4: sync "written"
5: sync block; This call holds the thread for about 50 ms.
unknown at 5: child_process.execSync is not followed, so it may print or schedule more
complete: false
*/
