import { double, type Unused } from './graph/typed.mts';

enum Colour { Red, Green = double(2), Blue = 9 }
namespace Geometry {
  export const sides = 4;
}
abstract class Account<T> {
  declare note: string;
  balance?: number;
  constructor(private readonly owner: T) {}
  async describe(): Promise<string> {
    return `${this.owner} ${Object.keys(this).sort()}`;
  }
}
class Savings extends Account<string> {}
const _a = 'mine' satisfies string;
console.log(Colour.Green, Colour[9], Geometry.sides, await new Savings('Ada').describe(), _a!);
