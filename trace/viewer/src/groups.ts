// A recording's requests and tests.

import { button, h, pane } from './dom.ts';
import { formatDuration } from './format.ts';
import { LongList } from './long-list.ts';
import type { Player } from './player.ts';
import { searchField } from './search.ts';
import { byId, type Group } from './story.ts';

const ORDERS: Record<string, (group: Group) => number> = {
  'slowest first': (group) => group.startMs - group.endMs,
  'busiest first': (group) => -group.busyMs,
  'in order': (group) => group.startMs,
};

export function groupsTitle(groups: Group[]): string {
  const kinds = new Set(groups.map((group) => group.kind));
  if (kinds.size > 1) return 'Requests and tests';
  return kinds.has('test') ? 'Tests' : 'Requests';
}

/** Choosing one goes to its first job, and hands its stretch of time to `zoomTo`. */
export function groupsPane(player: Player, zoomTo: (startMs: number, endMs: number) => void): HTMLElement {
  const { groups, jobs, threads } = player.run;
  // Two test files may each have a test of one name.
  const threadOf = ({ step }: Group) => byId(threads, byId(jobs, byId(player.run.steps, step)?.job)?.thread);
  const nameOf = (group: Group) => (threads.length > 1 ? `${group.name} · ${threadOf(group) ?? ''}` : group.name);
  const list = new LongList(h('div', { class: 'body lines' }));
  const order = h('select', { 'aria-label': 'Order' }, ...Object.keys(ORDERS).map((name) => h('option', {}, name)));
  let shown = groups;
  const current = () => byId(groups, byId(jobs, player.step.job)?.group);
  let chosen = 0;

  function choose(index: number): void {
    const group = shown[index];
    if (!group) return;
    chosen = index;
    player.goTo(group.step);
    zoomTo(group.startMs, group.endMs);
  }

  function mark(row: HTMLElement, index: number): void {
    row.classList.toggle('fresh', shown[index] === current());
    row.tabIndex = index === chosen ? 0 : -1;
  }

  function row(index: number): HTMLElement {
    const group = shown[index];
    const { startMs = 0, endMs = 0, busyMs = 0 } = group ?? {};
    const times = `${formatDuration(endMs - startMs)}, busy ${formatDuration(busyMs)}`;
    const parts = [h('span', { class: 'text' }, group && nameOf(group)), h('span', { class: 'time' }, times)];
    const element = button({ class: 'entry' }, () => choose(index), ...parts);
    mark(element, index);
    return element;
  }

  function show(some: Group[]): void {
    const key = ORDERS[order.value] ?? (() => 0);
    shown = some.toSorted((a, b) => key(a) - key(b));
    chosen = 0;
    list.setRows(shown.length, row);
  }

  const title = groupsTitle(groups);
  const names = groups.map(nameOf);
  const { field, count } = searchField(`Search the ${title.toLowerCase()}`, names, (indexes) =>
    show(indexes.flatMap((index) => groups[index] ?? [])),
  );
  order.addEventListener('change', () => show(shown));
  list.onArrows(() => chosen, choose);
  show(groups);
  player.onChange(() => list.eachDrawn(mark));
  return pane('groups', [title, order, count, field], list.element);
}
