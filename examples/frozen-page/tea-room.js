'use strict';
{
  const BREW_MS = 5000;

  function stareAtKettle(ms) {
    const boiledAt = Date.now() + ms;
    while (Date.now() < boiledAt);
  }

  function wire(id, handler) {
    document.getElementById(id).addEventListener('click', handler);
  }

  window.onload = () => {
    wire('brew-and-stare', function onStare() {
      console.log('kettle on, staring');
      stareAtKettle(BREW_MS);
      console.log('tea poured');
    });
    wire('brew-with-alarm', function onAlarmSet() {
      console.log('kettle on, alarm set');
      setTimeout(function onAlarm() {
        console.log('tea poured');
      }, BREW_MS);
    });
    wire('ring', function onRing() {
      console.log('bell answered');
    });
  };
}
