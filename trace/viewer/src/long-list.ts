import { h, reveal } from './dom.ts';

const CHUNK_ROWS = 100;
/** A guess, which only sizes the parts that have never been drawn. */
const ROW_HEIGHT = 20;

/** A list of any length that scrolls as if it were whole. Only the parts near its window have elements. */
export class LongList {
  readonly element: HTMLElement;
  readonly #observer: IntersectionObserver;
  #chunks: HTMLElement[] = [];
  readonly #drawn = new Set<number>();
  #count = 0;
  #draw: (index: number) => HTMLElement = () => h('div');

  constructor(element: HTMLElement) {
    this.element = element;
    const onCrossing = (entries: IntersectionObserverEntry[]) => {
      for (const { target, isIntersecting } of entries) {
        const chunk = this.#chunks.indexOf(target as HTMLElement);
        if (isIntersecting) this.#fill(chunk);
        else this.#empty(chunk);
      }
    };
    this.#observer = new IntersectionObserver(onCrossing, { root: element, rootMargin: '600px' });
  }

  setRows(count: number, draw: (index: number) => HTMLElement): void {
    this.#observer.disconnect();
    this.#drawn.clear();
    this.#count = count;
    this.#draw = draw;
    this.#chunks = Array.from({ length: Math.ceil(count / CHUNK_ROWS) }, (_, chunk) => {
      const element = h('div');
      element.style.height = `${Math.min(CHUNK_ROWS, count - chunk * CHUNK_ROWS) * ROW_HEIGHT}px`;
      this.#observer.observe(element);
      return element;
    });
    this.element.replaceChildren(...this.#chunks);
    this.element.scrollTop = 0;
    this.#fill(0);
  }

  /** Scrolls to a row, and gives it. */
  show(index: number): HTMLElement | undefined {
    const chunk = Math.floor(index / CHUNK_ROWS);
    // Its neighbours are drawn first, or their true heights would move it afterwards.
    for (const near of [chunk - 1, chunk + 1, chunk]) this.#fill(near);
    const row = this.#chunks[chunk]?.children[index % CHUNK_ROWS] as HTMLElement | undefined;
    if (row) reveal(row, this.element);
    return row;
  }

  eachDrawn(visit: (row: HTMLElement, index: number) => void): void {
    for (const chunk of this.#drawn) {
      for (const [offset, row] of [...(this.#chunks[chunk]?.children ?? [])].entries()) {
        visit(row as HTMLElement, chunk * CHUNK_ROWS + offset);
      }
    }
  }

  /** Makes ↑ and ↓ choose the row before or after the one at `current`, so that Tab need stop at only one. */
  onArrows(current: () => number, choose: (index: number) => void): void {
    this.element.addEventListener('keydown', (event) => {
      const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!direction || this.#count === 0) return;
      event.preventDefault();
      const index = Math.min(Math.max(current() + direction, 0), this.#count - 1);
      choose(index);
      this.show(index)?.focus({ preventScroll: true });
    });
  }

  #fill(chunk: number): void {
    const element = this.#chunks[chunk];
    if (!element) return;
    if (!this.#drawn.has(chunk)) {
      this.#drawn.add(chunk);
      const first = chunk * CHUNK_ROWS;
      const length = Math.min(CHUNK_ROWS, this.#count - first);
      element.replaceChildren(...Array.from({ length }, (_, offset) => this.#draw(first + offset)));
      element.style.height = '';
      // Observing anew reports on it once more, so that it is emptied if it is not near the window after all.
      this.#observer.unobserve(element);
      this.#observer.observe(element);
    }
  }

  #empty(chunk: number): void {
    const element = this.#chunks[chunk];
    if (!element || !this.#drawn.has(chunk) || element.contains(document.activeElement)) return;
    // A report may be older than the last scroll.
    const [inner, outer] = [element.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (inner.bottom >= outer.top && inner.top <= outer.bottom) return;
    this.#drawn.delete(chunk);
    element.style.height = `${inner.height}px`;
    element.replaceChildren();
  }
}
