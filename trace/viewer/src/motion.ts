const TIMING = { duration: 420, easing: 'cubic-bezier(0.3, 0, 0.2, 1)' };

function cardsIn(root: Element): HTMLElement[] {
  return [...root.querySelectorAll<HTMLElement>('[data-key]')];
}

/** Flies a copy of the card above the panes, which would clip the card itself. */
function fly(card: HTMLElement, from: DOMRect, to: DOMRect): void {
  const copy = document.body.appendChild(card.cloneNode(true) as HTMLElement);
  copy.classList.add('flying');
  copy.ariaHidden = 'true';
  const frames = [from, to].map((box) => ({
    transform: `translate(${box.x}px, ${box.y}px)`,
    width: `${box.width}px`,
  }));
  copy.animate(frames, TIMING).addEventListener('finish', () => copy.remove());
  card.animate({ opacity: [0, 0] }, TIMING);
}

export function stopMoves(): void {
  for (const copy of document.querySelectorAll('.flying')) copy.remove();
}

/** Calls `change`, then moves each card from where the card with its key was before. */
export function animateMoves(root: Element, change: () => void): void {
  if (matchMedia('(prefers-reduced-motion: reduce)').matches || document.body.matches('.vscode-reduce-motion')) {
    change();
    return;
  }
  const locate = (card: HTMLElement) => ({ card, list: card.parentElement, box: card.getBoundingClientRect() });
  const before = new Map(cardsIn(root).map((card) => [card.dataset.key, locate(card)]));
  change();
  for (const { card, list, box } of cardsIn(root).map(locate)) {
    const was = before.get(card.dataset.key);
    if (!was) {
      card.animate({ opacity: [0, 1], transform: ['translateY(-8px)', 'none'] }, TIMING);
    } else if (was.list !== list) {
      fly(card, was.box, box);
    } else if (was.box.x !== box.x || was.box.y !== box.y) {
      card.animate({ transform: [`translate(${was.box.x - box.x}px, ${was.box.y - box.y}px)`, 'none'] }, TIMING);
    }
  }
}
