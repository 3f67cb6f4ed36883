const { stat } = require('node:fs');

stat(__filename, () => {
  stat(__filename, () => console.log('second stat'));
  setImmediate(() => console.log('immediate'));
  for (const until = Date.now() + 10; Date.now() < until; );
});
