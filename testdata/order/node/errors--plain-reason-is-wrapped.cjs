process.on('uncaughtException', (error, origin) => console.log(error.name, error.code, origin, error.message));
Promise.reject({ status: 500 });
