import { element } from '@/element.js';

function announced(target: object, key: string): void {
  console.log('decorated', key);
}

class Page {
  @announced
  render(title: string) {
    console.log(<h1>{title}</h1>);
    return (title as any).missing.length;
  }
}
new Page().render('Hello');
