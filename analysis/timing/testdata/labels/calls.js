const EventEmitter = require('events');
const fs = require('fs');
const express = require('express');
const { settings, cached } = require('./helpers');

console.log('start'); //» console.log ⇒ runs now · with the sync code
settings(); //» settings ⇒ blocks · no timer, I/O or event runs during the readFileSync call on line 11 of helpers.js, which it reaches through read
cached({}, //» cached ⇒ its callback runs in more than one way · at once, on line 17 of helpers.js; or I/O, set up on line 18 of helpers.js
  (value) => {}); //» (value) => ⇒ runs in more than one way · at once, on line 17 of helpers.js; or I/O, set up on line 18 of helpers.js
resizeOnServer('poster.png',
  () => {}); //» () => ⇒ unknown · resizeOnServer is not visible here, so it may call this now, later or never
upload({
  onDone() {}, //» onDone() ⇒ unknown · upload is not visible here, so it may call this now, later or never
});

[1, 2].forEach(
  async (item) => { //» async (item) => ⇒ runs now · forEach makes all its calls before returning, and does not wait for what follows an await
    console.log(item); //» console.log ⇒ runs now · with the sync code
  });
elsewhere.map(
  item => item); //» item => ⇒ runs now if elsewhere is an array · map makes all its calls before returning; a stream, an iterator or an observable would call back later

const bus = new EventEmitter();
bus.once('ready', //» once ⇒ its callback runs inside emit · listener, the next time 'ready' is emitted: it is not queued, so emit waits until it returns or awaits
  () => {}); //» () => ⇒ runs inside emit · listener, the next time 'ready' is emitted: it is not queued, so emit waits until it returns or awaits
bus.emit('ready'); //» emit ⇒ runs now · nothing is queued: every listener runs inside this call, until it returns or awaits

fs.stat('a', //» stat ⇒ its callback runs after sync code · I/O, once fs.stat has finished
  (error, info) => { //» (error, info) => ⇒ runs after sync code · I/O, once fs.stat has finished
    console.log(info); //» console.log ⇒ runs after sync code · I/O, once fs.stat has finished
  });
fs.createWriteStream('a').write(elsewhere);

express().get('/', //» get ⇒ its callback runs for each request · handler: the server does nothing else until it returns or awaits
  (req, res) => { //» (req, res) => ⇒ runs for each request · handler: the server does nothing else until it returns or awaits
    process.exit(1); //» process.exit ⇒ ends the process now · timers, I/O and promise callbacks that are pending never run
  });

function report() {
  console.log('only from the timer'); //» console.log ⇒ runs after sync code · timer, no sooner than 10 ms
}
setTimeout(() => report(), 10); //» setTimeout ⇒ its callback runs after sync code · timer, no sooner than 10 ms //» () => ⇒ runs after sync code · timer, no sooner than 10 ms
