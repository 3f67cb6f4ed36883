// What JavaScript's own types do with their type arguments. When their callbacks run is in the catalog.

type Each<T> = (item: T) => unknown;

interface Array<T> {
  [index: number]: T;
  at(index: number): T | undefined;
  pop(): T | undefined;
  shift(): T | undefined;
  find(test: Each<T>): T | undefined;
  findLast(test: Each<T>): T | undefined;
  filter(test: Each<T>): T[];
  slice(...range: number[]): T[];
  forEach(visit: Each<T>): void;
  map(convert: Each<T>): unknown[];
  flatMap(convert: Each<T>): unknown[];
  some(test: Each<T>): boolean;
  every(test: Each<T>): boolean;
}

declare class Set<T> {
  [index: number]: T;
  forEach(visit: Each<T>): void;
}

declare class Map<K, V> {
  [index: number]: [K, V];
  entries(): Iterable<[K, V]>;
  get(key: K): V | undefined;
  values(): Iterable<V>;
  forEach(visit: Each<V>): void;
}

interface Iterable<T> {
  [index: number]: T;
}

interface Record<K, V> {
  [key: string]: V;
}

interface Promise<T> {
  then(fulfilled?: Each<T>, rejected?: Each<unknown>): Promise<unknown>;
}

interface PromiseLike<T> {
  then(fulfilled?: Each<T>, rejected?: Each<unknown>): PromiseLike<unknown>;
}

interface String {}
interface Function {
  (...values: unknown[]): unknown;
}

type ReadonlyArray<T> = T[];
type ReadonlySet<T> = Set<T>;
type ReadonlyMap<K, V> = Map<K, V>;
type Readonly<T> = T;
type Partial<T> = T;
type Required<T> = T;
type Pick<T, K> = T;
