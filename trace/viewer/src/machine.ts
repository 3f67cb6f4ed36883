// The call stack, the paused functions, what the host holds, and the queues: the places between which jobs move.

import { button, h, pane } from './dom.ts';
import { formatMs, formatNumber, NOTICEABLE_MS } from './format.ts';
import { animateMoves, stopMoves } from './motion.ts';
import type { Player } from './player.ts';
import { byId, type Phase, type Place, type Stay } from './story.ts';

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
  /** The place that pressing it shows. */
  site?: number;
}

function card(player: Player, { name, detail, kind, key, badge, site }: Card): HTMLElement {
  return h(
    'li',
    { class: `card ${kind}`, 'data-key': key, title: `${name} · ${detail}` },
    h('span', { class: 'name' }, name),
    site ? button({ class: 'detail link' }, () => player.lookAt(site), detail) : h('span', { class: 'detail' }, detail),
    badge && h('span', { class: 'badge' }, badge),
  );
}

function more(count: number): HTMLElement[] {
  return count > 0 ? [h('li', { class: 'more' }, `and ${formatNumber(count)} more`)] : [];
}

function stackCards(player: Player): HTMLElement[] {
  const { run, step } = player;
  const frames = [...player.frames()];
  const cards = frames.slice(0, MAX_CARDS).map(({ id, frame: { name, host }, site }) => {
    const key = `frame ${id}`;
    if (host) return card(player, { name, key, detail: 'built-in or library', kind: 'frame library' });
    return card(player, { name, key, detail: player.where(site), kind: 'frame', site });
  });
  cards.push(...more(frames.length - MAX_CARDS));

  const job = byId(run.jobs, step.job);
  if (job) {
    const detail = JOB_KINDS[job.queue] ?? '';
    cards.push(card(player, { name: job.name, detail, kind: job.queue, key: `job ${step.job}` }));
  }
  return cards;
}

/** A recording has a stack only in a stall, so the pane is there only then. */
export function sampledStack(player: Player): HTMLElement {
  const list = h('ol', { class: 'body cards' });
  const element = pane('stack', ['Call stack', h('span', { class: 'subtitle' }, 'during most of the stall')], list);
  player.onChange(
    oncePerStep(player, () => {
      element.hidden = !player.step.frame;
      list.replaceChildren(...stackCards(player));
    }),
  );
  return element;
}

/** Spares the cards a change that only shows another line, which would take the focus from the one that asked for it. */
function oncePerStep(player: Player, draw: () => void): () => void {
  let drawn = '';
  return () => {
    const moment = `${player.stepId} ${player.ms}`;
    if (moment !== drawn) draw();
    drawn = moment;
  };
}

function timeBadge(stay: Stay, ms: number): string | undefined {
  if (stay.readyMs === undefined || Math.abs(stay.readyMs - ms) < NOTICEABLE_MS) return undefined;
  return stay.readyMs > ms ? `${formatMs(stay.readyMs - ms)} left` : `waiting ${formatMs(ms - stay.readyMs)}`;
}

function stayCards(player: Player, stays: Stay[]): HTMLElement[] {
  const present = stays.filter((stay) => stay.from <= player.stepId && player.stepId < stay.to);
  const cards = present.slice(0, MAX_CARDS).map((stay) => {
    const job = byId(player.run.jobs, stay.job);
    const other = stay.site ? 'frame' : 'listener';
    return card(player, {
      name: stay.name,
      detail: stay.detail,
      kind: job?.own ? 'library' : (job?.queue ?? other),
      key: stay.job ? `job ${stay.job}` : `${stay.place} ${stay.name} ${stay.site ?? stay.from}`,
      badge: timeBadge(stay, player.ms),
      site: stay.site,
    });
  });
  return [...cards, ...more(present.length - MAX_CARDS)];
}

function phaseStrip(player: Player, phases: Phase[]): HTMLElement {
  const items = phases.map((phase) => h('li', { 'data-phase': phase.name }, phase.title));
  player.onChange(() => {
    for (const item of items) item.ariaCurrent = item.dataset.phase === player.step.phase ? 'step' : null;
  });
  return pane('phases', 'Event loop', h('ol', {}, ...items));
}

export function machine(player: Player): HTMLElement {
  const { story, run } = player;
  const fillers: (() => void)[] = [];

  function cardPane(name: string, title: string, cards: () => HTMLElement[]): HTMLElement {
    const list = h('ol', { class: 'body cards' });
    const unknown = () => [h('li', { class: 'absent' }, 'not recorded')];
    fillers.push(() => list.replaceChildren(...(player.lacks('steps') ? unknown() : cards())));
    return pane(name, title, list);
  }

  function placePane({ name, title }: Place): HTMLElement {
    const stays = run.stays.filter((stay) => stay.place === name);
    return cardPane(`place-${name}`, title, () => stayCards(player, stays));
  }

  const isQueue = (place: Place) => place.name !== 'host' && place.name !== 'paused';
  const isUsed = (place: Place) => place.name !== 'paused' || run.stays.some((stay) => stay.place === place.name);
  const element = h(
    'div',
    { class: 'machine' },
    cardPane('stack', 'Call stack', () => stackCards(player)),
    h('div', { class: 'holders' }, ...story.places.filter((place) => !isQueue(place) && isUsed(place)).map(placePane)),
    h('div', { class: 'queues' }, ...story.places.filter(isQueue).map(placePane)),
    phaseStrip(player, story.phases),
  );

  let previous = { stepId: -1, at: 0 };
  const draw = () => {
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
  };
  player.onChange(oncePerStep(player, draw));
  return element;
}
