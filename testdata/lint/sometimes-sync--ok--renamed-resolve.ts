const images = new Map<string, HTMLImageElement>();

function fill(src: string, done: (img: HTMLImageElement) => void) {
  const known = images.get(src);
  if (known) return done(known);
  const img = new Image();
  img.addEventListener('load', () => { images.set(src, img); done(img); });
  img.src = src;
}

export function loadImage(src: string) {
  return new Promise<HTMLImageElement>((resolve) => fill(src, resolve));
}
