export function original() {}

export const viaStar = () => {};

export class Store {
  save() {}
}
