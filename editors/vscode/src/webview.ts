// The script of the panel.

import { mount } from '../../../trace/viewer/src/viewer.ts';
import type { PanelMessage, Shown } from './messages.ts';

const extension = acquireVsCodeApi();
const post = (message: PanelMessage) => extension.postMessage(message);
let unmount: (() => void) | undefined;

window.addEventListener('message', ({ data: { story, inputs, startMs } }: MessageEvent<Shown>) => {
  unmount?.();
  unmount = mount(story, {
    startMs,
    onSite: (site) => post({ type: 'site', site }),
    replayer: {
      inputs,
      add: (pressed, ms) => post({ type: 'input', pressed, ms }),
      reset: () => post({ type: 'reset' }),
      explore: () => post({ type: 'explore' }),
    },
  });
  // The button that asked for this replay is gone, and the keyboard's place with it.
  if (document.hasFocus()) document.querySelector<HTMLElement>('[role=slider]')?.focus();
});
post({ type: 'ready' });
