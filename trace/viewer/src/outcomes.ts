import { button, h } from './dom.ts';
import type { Run, Story } from './story.ts';

const USUAL_ROWS = 6;
/** How much of the start that two lines share is shown before the place where they part. */
const CONTEXT_CHARACTERS = 12;

function lineAt(run: Run, index: number): string | undefined {
  const line = run.output[index];
  return line && `${line.stream} ${line.text}`;
}

/** The lines that the cards show: for any two runs the first on which they differ, then others that vary. */
function tellingLines(runs: Run[]): number[] {
  const longest = Math.max(...runs.map((run) => run.output.length));
  const chosen = new Set<number>();
  const varying: number[] = [];
  let alike = [runs];
  for (let index = 0; index < longest; index++) {
    if (runs.every((run) => lineAt(run, index) === lineAt(runs[0] ?? run, index))) continue;
    varying.push(index);
    const parted = alike.flatMap((some) => {
      const texts = new Set(some.map((run) => lineAt(run, index)));
      return [...texts].map((text) => some.filter((run) => lineAt(run, index) === text));
    });
    if (parted.length > alike.length) chosen.add(index);
    alike = parted;
  }
  for (const index of varying) if (chosen.size < USUAL_ROWS) chosen.add(index);
  return [...chosen].sort((a, b) => a - b);
}

/** Drops most of a start that all the runs' lines share, which would push the difference out of the card. */
function fromDifference(text: string, others: string[]): string {
  let shared = 0;
  while (shared < text.length && others.every((other) => other[shared] === text[shared])) shared++;
  const isLong = shared > 2 * CONTEXT_CHARACTERS && others.length > 1;
  return isLong ? `…${text.slice(shared - CONTEXT_CHARACTERS)}` : text;
}

/** What differs from the first outcome is marked. In that one, it is what differs from any other. */
function preview(run: Run, runs: Run[], lines: number[]): HTMLElement[] {
  const rivals = run === runs[0] ? runs : runs.slice(0, 1);
  const tag = (trait: (of: Run) => unknown) => (rivals.some((rival) => trait(rival) !== trait(run)) ? 'mark' : 'span');
  const rows: HTMLElement[] = lines.map((index) => {
    const line = run.output[index];
    const others = runs.flatMap((other) => other.output[index]?.text ?? []);
    const text = line ? fromDifference(line.text, others) : h('em', {}, 'no such line');
    const name = tag((of) => lineAt(of, index));
    return h(name, { class: `printed ${line?.stream ?? ''}` }, h('i', {}, String(index + 1)), text);
  });
  if (runs.some(({ ending }) => ending !== run.ending)) {
    const name = tag((of) => of.ending);
    rows.push(h(name, { class: 'printed ending' }, run.ending || 'ends without an error'));
  }
  return rows;
}

function summary({ runs, found, exhaustive }: Story): string {
  if (found === 1) {
    return exhaustive ? 'Every legal order gives this output.' : 'One outcome so far: not every order was tried.';
  }
  const untried = exhaustive ? '' : ' Not every order was tried, so there may be more.';
  if (runs.length < found) return `${runs.length} of ${found} outcomes. The text report lists the rest.${untried}`;
  return `${found} outcomes.${untried || ' There are no others.'}`;
}

/** The outcomes of a race side by side. They count from 1. */
export function outcomes(story: Story, choose: (outcome: number) => void) {
  const { runs } = story;
  const lines = tellingLines(runs);
  const cards = runs.map((run, index) =>
    button(
      { class: 'outcome' },
      () => choose(index + 1),
      h('span', { class: 'choice' }, h('b', {}, `Outcome ${index + 1}`), ` ${run.choice}`),
      ...preview(run, runs, lines),
    ),
  );
  const element = h(
    'section',
    { class: 'outcomes', 'aria-label': 'Outcomes' },
    h('h2', {}, summary(story)),
    runs.length > 1 && h('div', { class: 'choices' }, ...cards),
  );
  function markChosen(outcome: number): void {
    for (const [index, card] of cards.entries()) card.ariaPressed = String(index + 1 === outcome);
    cards[outcome - 1]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
  return { element, markChosen };
}
