import { button, h, icon } from './dom.ts';
import { formatMs, formatNumber } from './format.ts';
import type { Player } from './player.ts';

interface Action {
  label: string;
  /** The keys as aria-keyshortcuts spells them. */
  keys: string;
  icon: string;
  perform(player: Player): void;
}

const PAUSE_ICON = 'M4 3h3v10H4zM9 3h3v10H9z';
const SPEEDS = [0.5, 1, 2, 5, 20];

const PLAY: Action = { label: 'Play', keys: 'P', icon: 'M4 2l10 6-10 6z', perform: (p) => p.togglePlaying() };

const ACTIONS: Action[] = [
  { label: 'First step', keys: 'Home', icon: 'M3 3h2v10H3zM13 3v10L6 8z', perform: (p) => p.goTo(1) },
  {
    label: 'Previous task',
    keys: 'Shift+ArrowLeft',
    icon: 'M7 3l1.2 1.2L4.4 8l3.8 3.8L7 13 2 8zM12.5 3l1.2 1.2L9.9 8l3.8 3.8L12.5 13l-5-5z',
    perform: (p) => p.skipJob(-1),
  },
  {
    label: 'Previous step',
    keys: 'ArrowLeft',
    icon: 'M10 3l1.2 1.2L7.4 8l3.8 3.8L10 13 5 8z',
    perform: (p) => p.goTo(p.stepId - 1),
  },
  PLAY,
  {
    label: 'Next step',
    keys: 'ArrowRight',
    icon: 'M6 3L4.8 4.2 8.6 8l-3.8 3.8L6 13l5-5z',
    perform: (p) => p.goTo(p.stepId + 1),
  },
  {
    label: 'Next task',
    keys: 'Shift+ArrowRight',
    icon: 'M9 3L7.8 4.2 11.6 8l-3.8 3.8L9 13l5-5zM3.5 3L2.3 4.2 6.1 8l-3.8 3.8L3.5 13l5-5z',
    perform: (p) => p.skipJob(1),
  },
  { label: 'Last step', keys: 'End', icon: 'M11 3h2v10h-2zM3 3v10l7-5z', perform: (p) => p.goTo(p.lastStepId) },
];

/** Stepping has fixed keys. Any other control names its own key in aria-keyshortcuts, which presses or focuses it. */
export function handleKey(player: Player, root: Element, event: KeyboardEvent): void {
  const typing = event.target instanceof Element && event.target.matches('input, select, textarea');
  if (typing || event.ctrlKey || event.altKey || event.metaKey) return;
  const keys = `${event.shiftKey ? 'Shift+' : ''}${event.key}`.toLowerCase();
  const action = ACTIONS.find((candidate) => candidate.keys.toLowerCase() === keys);
  const control = [...root.querySelectorAll<HTMLElement>('[aria-keyshortcuts]')].find((candidate) =>
    candidate.ariaKeyShortcuts?.split(' ').includes(event.key),
  );
  if (!action && !control) return;
  event.preventDefault();
  if (action) action.perform(player);
  else if (control instanceof HTMLButtonElement) control.click();
  else control?.focus();
}

function actionButton(player: Player, action: Action): HTMLButtonElement {
  const attributes = {
    'aria-label': action.label,
    'aria-keyshortcuts': action.keys,
    title: `${action.label} (${action.keys.replace('Arrow', '')})`,
  };
  const element = button(attributes, () => action.perform(player), icon(action.icon));
  if (action === PLAY) {
    element.classList.add('primary');
    player.onChange(() => {
      element.ariaPressed = String(player.playing);
      element.querySelector('path')?.setAttribute('d', player.playing ? PAUSE_ICON : action.icon);
    });
  }
  return element;
}

export function controls(player: Player): HTMLElement {
  const speed = h('select', { 'aria-label': 'Speed' }, ...SPEEDS.map((value) => h('option', { value }, `${value}×`)));
  speed.value = String(player.speed);
  speed.addEventListener('change', () => {
    player.speed = Number(speed.value);
  });

  const position = h('span', { class: 'position' });
  const clock = h('span', { class: 'clock', title: player.story.recorded ? 'Real time' : 'Virtual time' });
  player.onChange(() => {
    position.textContent = `step ${formatNumber(player.stepId)} of ${formatNumber(player.lastStepId)}`;
    clock.textContent = formatMs(player.ms);
  });

  const buttons = h('div', { class: 'buttons' }, ...ACTIONS.map((action) => actionButton(player, action)));
  return h('div', { class: 'controls', role: 'group', 'aria-label': 'Playback' }, buttons, speed, position, clock);
}
