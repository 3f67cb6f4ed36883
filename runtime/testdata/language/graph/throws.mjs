console.log('runs once');
throw new Error('broken module');
