import { outputChain } from './chain.ts';
import { button, h, pane } from './dom.ts';
import { formatMs } from './format.ts';
import { LongList } from './long-list.ts';
import { countWhile, type Player } from './player.ts';
import { searchField } from './search.ts';
import { byId } from './story.ts';

export function consolePane(player: Player): HTMLElement {
  const { output } = player.run;
  const list = new LongList(h('div', { class: 'body lines' }));
  /** The entries that the search leaves, by ID. */
  let ids = output.map((_, index) => index + 1);
  let printed = 0;
  /** The row of the chosen line, or else of the last that has been printed. */
  let current = 0;
  let followed = '';

  function mark(row: HTMLElement, index: number): void {
    const id = ids[index] ?? 0;
    row.classList.toggle('future', id > printed);
    row.classList.toggle('fresh', index === current && byId(output, id)?.step === player.stepId);
    row.classList.toggle('chosen', id === player.outputId);
    row.tabIndex = index === current ? 0 : -1;
  }

  function row(index: number): HTMLElement {
    const id = ids[index] ?? 0;
    const { text = '', stream, atMs = 0 } = byId(output, id) ?? {};
    const parts = [h('span', { class: 'text' }, text), h('span', { class: 'time' }, formatMs(atMs))];
    const element = button({ class: `entry ${stream}` }, () => player.goToOutput(id), ...parts);
    mark(element, index);
    return element;
  }

  function update(): void {
    printed = countWhile(output.length, (id) => (byId(output, id)?.step ?? 0) <= player.stepId);
    const isAtChosen = byId(output, player.outputId)?.step === player.stepId;
    const id = (isAtChosen && player.outputId) || printed;
    current = Math.max(0, countWhile(ids.length, (place) => (byId(ids, place) ?? 0) <= id) - 1);
    list.eachDrawn(mark);
    // Whoever has scrolled away is brought back only by a new line.
    if (followed !== `${id} ${ids.length}`) list.show(current);
    followed = `${id} ${ids.length}`;
  }

  const texts = output.map(({ text }) => text);
  const { field, count } = searchField('Search the console', texts, (indexes) => {
    ids = indexes.map((index) => index + 1);
    list.setRows(ids.length, row);
    followed = '';
    update();
  });
  field.ariaKeyShortcuts = '/';
  field.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || ids.length === 0) return;
    const chosen = player.outputId ?? 0;
    const next = event.shiftKey ? (ids.findLast((id) => id < chosen) ?? ids.at(-1)) : ids.find((id) => id > chosen);
    player.goToOutput(next ?? ids[0] ?? 1);
  });
  list.onArrows(
    () => current,
    (index) => player.goToOutput(ids[index] ?? 1),
  );
  list.setRows(ids.length, row);
  player.onChange(update);

  const body = h('div', { class: 'split' }, list.element, !player.story.recorded && outputChain(player));
  return pane('console', output.length > 1 ? ['Console', count, field] : 'Console', body);
}
