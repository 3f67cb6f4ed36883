// What a reader needs at every step: the sentence, the buttons, and where the source is out of sight, the line.

import { controls } from './controls.ts';
import { h } from './dom.ts';
import type { Player } from './player.ts';
import { codeOf, linesOf } from './source.ts';
import { byId } from './story.ts';

export function narration(player: Player): HTMLElement {
  const sentence = h('p', { class: 'sentence', role: 'status' });
  const line = h('p', { class: 'current-line code' });
  let shownStep = 0;
  player.onChange(() => {
    const { site, step, stepId } = player;
    const text = site && linesOf(player, site.file)[site.line - 1];
    line.replaceChildren(...(text ? [h('span', { class: 'gutter' }, String(site.line)), codeOf(text.trim())] : []));

    // While playing, a screen reader could not keep up.
    sentence.ariaLive = player.playing ? 'off' : 'polite';
    if (stepId === shownStep) return;
    shownStep = stepId;
    sentence.dataset.kind = step.kind;
    const parts = byId(player.run.sentences, step.say) ?? [];
    sentence.replaceChildren(h('span', {}, ...parts.map((part, index) => (index % 2 ? h('code', {}, part) : part))));
  });
  return h('div', { class: 'now' }, controls(player), sentence, line);
}
