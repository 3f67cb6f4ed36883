// The script of the panel.

import { mount } from '../../../trace/viewer/src/viewer.ts';
import type { ExtensionMessage, PanelMessage, Shown } from './messages.ts';

const extension = acquireVsCodeApi();
const post = (message: PanelMessage) => extension.postMessage(message);
let viewer: ReturnType<typeof mount> | undefined;

function show({ story, replay, startMs }: Shown): void {
  viewer?.unmount();
  viewer = mount(story, {
    startMs,
    onSite: (site) => post({ type: 'site', site }),
    onOutcome: (outcome) => post({ type: 'outcome', outcome }),
    replayer: replay && {
      ...replay,
      add: ({ click }, ms) => click && post({ type: 'click', selector: click, ms }),
      request: (request, ms) => post({ type: 'request', ...request, ms }),
      reset: () => post({ type: 'reset' }),
      explore: () => post({ type: 'explore' }),
    },
  });
  // The button that asked for this replay is gone, and the keyboard's place with it.
  if (document.hasFocus()) document.querySelector<HTMLElement>('[role=slider]')?.focus();
}

window.addEventListener('message', ({ data }: MessageEvent<ExtensionMessage>) => {
  if (data.type === 'show') show(data.shown);
  else if (data.type === 'stale') viewer?.showStale(data.reason, () => post({ type: 'again' }));
});
post({ type: 'ready' });
