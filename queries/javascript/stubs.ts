// The standard types that carry a project's types through them. `__element`, `__item` and `__await` stand for syntax.

interface Iterable<T> { __element(): T }
interface AsyncIterable<T> extends Iterable<T> {}
interface IteratorResult<T> { value: T }
interface Iterator<T> extends Iterable<T> { next(): IteratorResult<T> }
interface IterableIterator<T> extends Iterator<T> {}
interface AsyncIterableIterator<T> extends Iterable<T> {}
interface Generator<T> extends Iterator<T> {}
interface AsyncGenerator<T> extends Iterable<T> {}
interface __Guard<T> { __guarded(): T }
interface ArrayLike<T> { __item(): T }

declare class Array<T> implements Iterable<T> {
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, map: (item: T) => U): U[];
  static of<T>(...items: T[]): T[];
  __item(): T;
  at(index): T;
  pop(): T;
  shift(): T;
  find(test: (item: T) => any): T;
  findLast(test: (item: T) => any): T;
  findIndex(test: (item: T) => any): number;
  some(test: (item: T) => any): boolean;
  every(test: (item: T) => any): boolean;
  forEach(visit: (item: T) => any): void;
  filter(test: (item: T) => any): T[];
  map<U>(map: (item: T) => U): U[];
  flatMap<U>(map: (item: T) => U[]): U[];
  reduce<U>(step: (sum: U, item: T) => any, first?: U): U;
  reduceRight<U>(step: (sum: U, item: T) => any, first?: U): U;
  sort(compare?: (one: T, other: T) => any): T[];
  toSorted(compare?: (one: T, other: T) => any): T[];
  slice(...range): T[];
  splice(...range): T[];
  concat(...items): T[];
  reverse(): T[];
  toReversed(): T[];
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
  join(separator?): string;
}
type ReadonlyArray<T> = Array<T>;
type Tuple<T> = Array<T>;

declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  forEach(visit: (item: T) => any): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
}
type ReadonlySet<T> = Set<T>;

declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): this;
  forEach(visit: (value: V, key: K) => any): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> { get(key: K): V }
declare class WeakRef<T> { constructor(target: T); deref(): T }

declare class Promise<T> {
  static resolve<T>(value?: Promise<T> | T): Promise<T>;
  static all<T>(values: Iterable<Promise<T> | T>): Promise<T[]>;
  __await(): T;
  then<U>(next?: (value: T) => Promise<U> | U, otherwise?): Promise<U>;
  catch(handle): Promise<T>;
  finally(clean): Promise<T>;
}
type PromiseLike<T> = Promise<T>;

interface Record<K, V> { __item(): V }
interface ReturnType<F> {}
interface InstanceType<C> {}
interface Awaited<T> {}
type NoInfer<T> = T;
type Exclude<T, U> = T;
type Extract<T, U> = T;
type Partial<T> = T;
type Required<T> = T;
type Readonly<T> = T;
type NonNullable<T> = T;
type Pick<T, K> = T;
type Omit<T, K> = T;

declare class Object {
  static assign<T, U>(target: T, source?: U, ...more): T & U;
  static freeze<T>(value: T): T;
  static seal<T>(value: T): T;
  static keys(value): string[];
  static values<V>(value: Record<any, V>): V[];
  static entries<V>(value: Record<any, V>): [string, V][];
}

declare class String {
  trim(): string;
  trimStart(): string;
  trimEnd(): string;
  toLowerCase(): string;
  toUpperCase(): string;
  slice(...range): string;
  substring(...range): string;
  replace(...parts): string;
  replaceAll(...parts): string;
  split(...parts): string[];
}

// The reactive wrappers of Vue and Svelte.
interface Ref<T> { value: T }
declare function ref<T>(value?: T): Ref<T>;
declare function shallowRef<T>(value?: T): Ref<T>;
declare function computed<T>(read: () => T): Ref<T>;
declare function reactive<T>(value: T): T;
declare function defineProps<T>(): T;
declare function $state<T>(value?: T): T;
declare function $derived<T>(value: T): T;
