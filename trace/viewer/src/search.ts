import { h } from './dom.ts';
import { formatNumber } from './format.ts';

/** A field that narrows a list. `onChange` gets the indexes of the texts that have what was typed, in any case. */
export function searchField(label: string, texts: string[], onChange: (indexes: number[]) => void) {
  const field = h('input', { type: 'search', placeholder: 'Search', 'aria-label': label });
  const count = h('span', { class: 'subtitle count', 'aria-live': 'polite' });
  field.addEventListener('input', () => {
    const wanted = field.value.toLowerCase();
    const indexes = [...texts.keys()].filter((index) => texts[index]?.toLowerCase().includes(wanted));
    count.textContent = wanted ? `${formatNumber(indexes.length)} of ${formatNumber(texts.length)}` : '';
    onChange(indexes);
  });
  return { field, count };
}
