import { outputText } from './console.ts';
import { button, h } from './dom.ts';
import type { Run, Story } from './story.ts';

const MAX_LINES = 6;

/** The index of the first line of output on which the runs do not all agree. */
function firstDifference(runs: Run[]): number {
  const longest = Math.max(...runs.map((run) => run.output.length));
  let index = 0;
  while (index < longest && runs.every((run) => run.output[index]?.text === runs[0]?.output[index]?.text)) index++;
  return index;
}

function preview(run: Run, runs: Run[], start: number): HTMLElement[] {
  return run.output.slice(start, start + MAX_LINES).map((line, offset) => {
    const differs = runs.some((other) => other.output[start + offset]?.text !== line.text);
    return h(differs ? 'mark' : 'span', { class: 'printed' }, h('i', {}, String(start + offset + 1)), outputText(line));
  });
}

function summary({ runs, exhaustive }: Story): string {
  if (runs.length === 1) {
    return exhaustive ? 'Every legal order gives this output.' : 'One outcome so far: not every order was tried.';
  }
  return `${runs.length} outcomes. ${exhaustive ? 'There are no others.' : 'Not every order was tried, so there may be more.'}`;
}

/** The outcomes of a race side by side, from just before the first line on which they differ. */
export function outcomes(story: Story, choose: (run: Run) => void): HTMLElement {
  const { runs } = story;
  const start = Math.max(0, firstDifference(runs) - 1);
  const cards = runs.map((run, index) => {
    const select = () => {
      for (const other of cards) other.ariaPressed = String(other === cards[index]);
      choose(run);
    };
    return button(
      { class: 'outcome', 'aria-pressed': index === 0 },
      select,
      h('span', { class: 'choice' }, h('b', {}, `Outcome ${index + 1}`), ` ${run.choice}`),
      ...preview(run, runs, start),
    );
  });
  return h(
    'section',
    { class: 'outcomes', 'aria-label': 'Outcomes' },
    h('h2', {}, summary(story)),
    runs.length > 1 && h('div', { class: 'choices' }, ...cards),
  );
}
