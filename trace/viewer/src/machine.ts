// The call stack, what the host holds, and the queues: the places between which jobs move.

import { h, pane } from './dom.ts';
import { formatMs, formatNumber, formatSite, NOTICEABLE_MS } from './format.ts';
import { animateMoves, stopMoves } from './motion.ts';
import type { Player } from './player.ts';
import { byId, type Frame, type Phase, type Place, type Stay, type Story } from './story.ts';

const MAX_CARDS = 20;
const MIN_ANIMATED_MS = 100;
const JOB_KINDS: Record<string, string> = { task: 'task', microtask: 'microtask', nextTick: 'next tick' };

interface Card {
  name: string;
  detail: string;
  /** The class that colours it. */
  kind: string;
  /** The same on every card of one job, so that it can be seen to move. */
  key: string;
  badge?: string;
}

function card({ name, detail, kind, key, badge }: Card): HTMLElement {
  return h(
    'li',
    { class: `card ${kind}`, 'data-key': key, title: `${name} · ${detail}` },
    h('span', { class: 'name' }, name),
    h('span', { class: 'detail' }, detail),
    badge && h('span', { class: 'badge' }, badge),
  );
}

function more(count: number): HTMLElement[] {
  return count > 0 ? [h('li', { class: 'more' }, `and ${formatNumber(count)} more`)] : [];
}

function stackCards({ run, step }: Player): HTMLElement[] {
  const frames: Frame[] = [];
  for (let frame = byId(run.frames, step.frame); frame; frame = byId(run.frames, frame.caller)) frames.push(frame);

  const cards = frames.slice(0, MAX_CARDS).map((frame, depth) => {
    const above = frames[depth - 1];
    const site = byId(run.sites, above ? above.calledAt : step.site);
    return card({
      name: frame.name,
      detail: frame.host ? 'host or library' : formatSite(site),
      kind: frame.host ? 'frame library' : 'frame',
      key: `frame ${above?.caller ?? step.frame}`,
    });
  });
  cards.push(...more(frames.length - MAX_CARDS));

  const job = byId(run.jobs, step.job);
  if (job)
    cards.push(card({ name: job.name, detail: JOB_KINDS[job.queue] ?? '', kind: job.queue, key: `job ${step.job}` }));
  return cards;
}

function timeBadge(stay: Stay, ms: number): string | undefined {
  if (stay.readyMs === undefined || Math.abs(stay.readyMs - ms) < NOTICEABLE_MS) return undefined;
  return stay.readyMs > ms ? `${formatMs(stay.readyMs - ms)} left` : `waiting ${formatMs(ms - stay.readyMs)}`;
}

function stayCards(player: Player, stays: Stay[]): HTMLElement[] {
  const present = stays.filter((stay) => stay.from <= player.stepId && player.stepId < stay.to);
  const cards = present.slice(0, MAX_CARDS).map((stay) =>
    card({
      name: stay.name,
      detail: stay.detail,
      kind: byId(player.run.jobs, stay.job)?.queue ?? 'listener',
      key: stay.job ? `job ${stay.job}` : `listener ${stay.from}`,
      badge: timeBadge(stay, player.ms),
    }),
  );
  return [...cards, ...more(present.length - MAX_CARDS)];
}

function phaseStrip(player: Player, phases: Phase[]): HTMLElement {
  const items = phases.map((phase) => h('li', { 'data-phase': phase.name }, phase.title));
  player.onChange(() => {
    for (const item of items) item.ariaCurrent = item.dataset.phase === player.step.phase ? 'step' : null;
  });
  return pane('phases', 'Event loop', h('ol', {}, ...items));
}

export function machine(player: Player, story: Story): HTMLElement {
  const fillers: (() => void)[] = [];

  function cardPane(name: string, title: string, cards: () => HTMLElement[]): HTMLElement {
    const list = h('ol', { class: 'body cards' });
    fillers.push(() => list.replaceChildren(...cards()));
    return pane(name, title, list);
  }

  function placePane({ name, title }: Place): HTMLElement {
    const stays = player.run.stays.filter((stay) => stay.place === name);
    return cardPane(`place-${name}`, title, () => stayCards(player, stays));
  }

  const isQueue = (place: Place) => place.name !== 'host';
  const element = h(
    'div',
    { class: 'machine' },
    cardPane('stack', 'Call stack', () => stackCards(player)),
    ...story.places.filter((place) => !isQueue(place)).map(placePane),
    h('div', { class: 'queues' }, ...story.places.filter(isQueue).map(placePane)),
    phaseStrip(player, story.phases),
  );

  let previous = { stepId: -1, at: 0 };
  player.onChange(() => {
    const fill = () => {
      for (const filler of fillers) filler();
    };
    stopMoves();
    // A jump, a held key or fast playing would only make the cards flicker.
    const followable =
      Math.abs(player.stepId - previous.stepId) === 1 && performance.now() - previous.at > MIN_ANIMATED_MS;
    if (followable) animateMoves(element, fill);
    else fill();
    previous = { stepId: player.stepId, at: performance.now() };
  });
  return element;
}
