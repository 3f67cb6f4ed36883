process.on('uncaughtException', () => console.log('listener is skipped'));
process.setUncaughtExceptionCaptureCallback((error) => console.log('captured', error.message));
console.log(process.hasUncaughtExceptionCaptureCallback());
throw new Error('oops');
