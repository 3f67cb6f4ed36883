import { button, h } from './dom.ts';
import type { Player } from './player.ts';
import type { Button } from './story.ts';

/** What lets the viewer run the program again. Only an editor can offer it. */
export interface Replayer {
  /** The clicks and requests of the run that is shown, as on the command line. */
  inputs: string[];
  add(pressed: Button, ms: number): void;
  reset(): void;
  explore(): void;
}

function pageButtons(player: Player, replayer: Replayer): HTMLElement[] {
  const time = h('input', { type: 'number', min: 0, step: 'any', required: true, 'aria-label': 'Time of the input' });
  player.onChange(() => {
    time.valueAsNumber = Math.ceil(player.ms);
  });
  const buttons = player.run.buttons.map((pressed) => {
    const press = () => {
      if (time.reportValidity()) replayer.add(pressed, time.valueAsNumber);
    };
    return button({ class: 'page-button', title: pressed.click ?? pressed.request }, press, pressed.label);
  });
  return [h('label', {}, 'At ', time, ' ms, press'), ...buttons];
}

/** The page's buttons and the server's routes. Pressing one replays the run with that input. */
export function inputBar(player: Player, replayer: Replayer, explored: boolean): HTMLElement {
  const bar = h('section', { class: 'inputs', 'aria-label': 'Inputs' });
  if (player.run.buttons.length > 0) bar.append(...pageButtons(player, replayer));
  if (replayer.inputs.length > 0) {
    const given = replayer.inputs.map((input) => h('code', {}, input));
    bar.append(h('span', { class: 'given' }, ...given, button({ class: 'link' }, replayer.reset, 'Start again')));
  }
  if (!explored && player.run.steps.some((step) => step.kind === 'race')) {
    bar.append(button({ class: 'link' }, replayer.explore, 'This run has a race: compare the outcomes'));
  }
  return bar;
}
