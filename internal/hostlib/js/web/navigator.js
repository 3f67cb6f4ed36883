'use strict';

const { defineAccessor, defineLacking } = require('web/idl');

const FACTS = {
  userAgent: 'Mozilla/5.0 (X11; Linux x86_64) runswhen',
  language: 'en-US',
  languages: Object.freeze(['en-US']),
  onLine: true,
  hardwareConcurrency: 4,
};

for (const [name, value] of Object.entries(FACTS)) {
  defineAccessor(exports, name, () => binding.simulated(`navigator.${name} is taken to be ${value}.`, value));
}
defineLacking(exports, 'navigator', [
  'clipboard',
  'geolocation',
  'locks',
  'mediaDevices',
  'serviceWorker',
  'sendBeacon()',
]);
require('node/lacking').lackingValues(
  exports,
  'navigator',
  'credentials permissions storage wakeLock getBattery getGamepads vibrate',
);
