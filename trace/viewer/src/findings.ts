// What the run as a whole has to say: its diagnosis, a server's responses, its results, and notes.

import { button, h } from './dom.ts';
import type { Player } from './player.ts';
import type { Finding } from './story.ts';

function findingItem(player: Player, { severity, rule, message, site, step, related }: Finding): HTMLElement {
  const show = (place: number | undefined) => () => {
    player.goTo(step);
    player.lookAt(place);
  };
  const others = related.map((other) =>
    button({ class: 'link related' }, show(other.site), `${player.where(other.site)}: ${other.message}`),
  );
  const title = [h('b', {}, `${severity} ${rule}`), ' ', h('u', {}, player.where(site))];
  return h('li', { class: severity }, button({ class: 'link' }, show(site), ...title, ` ${message}`), ...others);
}

export function findings(player: Player): HTMLElement | undefined {
  const items = player.run.findings.map((finding) => findingItem(player, finding));
  if (items.length === 0) return undefined;
  return h('section', { class: 'findings', 'aria-label': 'Diagnosis' }, h('ul', {}, ...items));
}

export function answers(player: Player): HTMLElement | undefined {
  const items = player.run.answers.map(({ text, step }) =>
    h(
      'li',
      {},
      button({ class: 'link' }, () => player.goTo(step), text),
    ),
  );
  if (items.length === 0) return undefined;
  const list = h('ul', {}, ...items);
  // The last is most often the one that was just asked for.
  requestAnimationFrame(() => list.scrollTo(0, list.scrollHeight));
  return h('section', { class: 'answers', 'aria-label': 'Responses' }, h('h2', {}, 'Responses'), list);
}

export function results({ run }: Player): HTMLElement | undefined {
  if (run.results.length === 0) return undefined;
  const list = h('ul', { tabindex: 0 }, ...run.results.map((result) => h('li', {}, result)));
  return h('section', { class: 'answers', 'aria-label': 'Results' }, h('h2', {}, 'Results'), list);
}

export function notes({ run }: Player): HTMLElement {
  return h('ul', { class: 'notes', 'aria-label': 'Notes' }, ...run.notes.map((note) => h('li', {}, note)));
}
