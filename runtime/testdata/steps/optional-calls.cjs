const queue = { jobs: [1, 2] };
const none = null;
queue?.jobs.pop();
none?.jobs.pop();
Date?.now();
queue.jobs.pop?.();
queue.missing?.();
none?.close?.();
