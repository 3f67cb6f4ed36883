import { button, h } from './dom.ts';
import type { Run, Story } from './story.ts';

const USUAL_ROWS = 6;
/** How much of the start that two lines share is shown before the place where they part. */
const CONTEXT_CHARACTERS = 12;

interface Line {
  text: string;
  stream: string;
}

/** The lines of one run. */
type Listing = Line[];

function lineAt(listing: Listing, index: number): string | undefined {
  const line = listing[index];
  return line && `${line.stream} ${line.text}`;
}

/** The lines that the cards show: for any two runs the first on which they differ, then others that vary. */
function tellingLines(listings: Listing[]): number[] {
  const longest = Math.max(...listings.map((listing) => listing.length));
  const chosen = new Set<number>();
  const varying: number[] = [];
  let alike = [listings];
  for (let index = 0; index < longest; index++) {
    if (new Set(listings.map((listing) => lineAt(listing, index))).size === 1) continue;
    varying.push(index);
    const parted = alike.flatMap((some) => {
      const texts = new Set(some.map((listing) => lineAt(listing, index)));
      return [...texts].map((text) => some.filter((listing) => lineAt(listing, index) === text));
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

/** Gives each run's rows. What differs from the first outcome is marked, and in that one what differs from any other. */
function compare(listings: Listing[], isNumbered: boolean): HTMLElement[][] {
  const lines = tellingLines(listings);
  return listings.map((listing, outcome) =>
    lines.map((index) => {
      const line = listing[index];
      const rivals = outcome === 0 ? listings : listings.slice(0, 1);
      const differs = rivals.some((rival) => lineAt(rival, index) !== lineAt(listing, index));
      const others = listings.flatMap((other) => other[index]?.text ?? []);
      const text = line ? fromDifference(line.text, others) : h('em', {}, 'no such line');
      const number = isNumbered && h('i', {}, String(index + 1));
      return h(differs ? 'mark' : 'span', { class: `printed ${line?.stream ?? ''}` }, number, text);
    }),
  );
}

function previews(runs: Run[]): HTMLElement[][] {
  const listing = (texts: string[]) => texts.map((text) => ({ text, stream: 'ending' }));
  const parts = [
    compare(
      runs.map((run) => run.output),
      true,
    ),
    compare(
      runs.map((run) => listing(run.results.flatMap((result) => result.split('\n')))),
      false,
    ),
    compare(
      runs.map((run) => listing([run.ending || 'ends without an error'])),
      false,
    ),
  ];
  return runs.map((_, outcome) => parts.flatMap((rows) => rows[outcome] ?? []));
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
  const rows = previews(runs);
  const cards = runs.map((run, index) =>
    button(
      { class: 'outcome' },
      () => choose(index + 1),
      h('span', { class: 'choice' }, h('b', {}, `Outcome ${index + 1}`), ` ${run.choice}`),
      ...(rows[index] ?? []),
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
