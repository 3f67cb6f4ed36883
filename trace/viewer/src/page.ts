// The script of the self-contained HTML file. The address keeps the step, so that it survives a reload and can be shared.

import { mount, type Position } from './viewer.ts';

/** Browsers refuse to change the address many times a second. */
const SAVE_INTERVAL_MS = 350;

const story = JSON.parse(document.getElementById('story')?.textContent ?? '');
let savedAt = Number.NEGATIVE_INFINITY;
let timer: number | undefined;

function save({ outcome, step }: Position): void {
  const address = outcome > 1 ? `#outcome=${outcome}&step=${step}` : `#step=${step}`;
  window.clearTimeout(timer);
  if (address === (location.hash || '#step=1')) return;
  timer = window.setTimeout(
    () => {
      savedAt = performance.now();
      history.replaceState(null, '', address);
    },
    Math.max(0, savedAt + SAVE_INTERVAL_MS - performance.now()),
  );
}

function open() {
  const saved = new URLSearchParams(location.hash.slice(1));
  const number = (name: string) => Number.parseInt(saved.get(name) ?? '', 10) || 1;
  return mount(story, { start: { outcome: number('outcome'), step: number('step') }, onMove: save });
}

let viewer = open();
window.addEventListener('hashchange', () => {
  viewer.unmount();
  viewer = open();
});
