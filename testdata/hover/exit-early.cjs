setTimeout(/*^never*/() => {}, 1); Promise.resolve().then(/*^never*/() => {}); process.on('exit', /*^stack*/() => {}); process.exit(0);
