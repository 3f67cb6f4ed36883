'use strict';

// A made-up machine, the same in every trace.

const CORES = 4;
const GIGABYTE = 2 ** 30;
const HOME = '/home/user';

const core = () => ({ model: 'Simulated CPU', speed: 3000, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } });
const loopback = () => ({
  address: '127.0.0.1',
  netmask: '255.0.0.0',
  family: 'IPv4',
  mac: '00:00:00:00:00:00',
  internal: true,
  cidr: '127.0.0.1/8',
});

module.exports = {
  EOL: '\n',
  devNull: '/dev/null',
  constants: {
    signals: {
      SIGHUP: 1,
      SIGINT: 2,
      SIGQUIT: 3,
      SIGABRT: 6,
      SIGKILL: 9,
      SIGUSR1: 10,
      SIGUSR2: 12,
      SIGPIPE: 13,
      SIGTERM: 15,
    },
  },
  arch: () => process.arch,
  availableParallelism: () => CORES,
  cpus: () => Array.from({ length: CORES }, core),
  endianness: () => 'LE',
  freemem: () => 4 * GIGABYTE,
  getPriority: () => 0,
  homedir: () => HOME,
  hostname: () => 'localhost',
  loadavg: () => [0, 0, 0],
  machine: () => 'x86_64',
  networkInterfaces: () => ({ lo: [loopback()] }),
  platform: () => process.platform,
  release: () => '6.0.0',
  tmpdir: () => '/tmp',
  totalmem: () => 8 * GIGABYTE,
  type: () => 'Linux',
  uptime: () => 3600 + process.uptime(),
  userInfo: () => ({ uid: 1000, gid: 1000, username: 'user', homedir: HOME, shell: '/bin/sh' }),
  version: () => '#1 SMP',
  ...require('node/lacking').lacking('os', 'setPriority'),
};
