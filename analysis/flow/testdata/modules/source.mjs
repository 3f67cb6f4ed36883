export function original() {}

export const viaStar = () => {};

export class Store {
  save() {}
}

export const MINUTE = 60 * 1000;
