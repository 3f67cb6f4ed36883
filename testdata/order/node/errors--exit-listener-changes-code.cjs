process.on('exit', (code) => {
  console.log('first', code);
  process.exit(5);
});
process.on('exit', () => console.log('second is skipped'));
process.exitCode = 2;
