// The JSON that the Go package trace/story writes. Its comments explain each member.
// Every ID counts from 1, and an ID that is left out means "none".

export interface Story {
  entry: string;
  host: string;
  explored: boolean;
  exhaustive: boolean;
  sources: Source[];
  phases: Phase[];
  places: Place[];
  runs: Run[];
}

export interface Source {
  file: string;
  text: string;
}

export interface Phase {
  name: string;
  title: string;
}

export interface Place {
  name: string;
  title: string;
}

export interface Run {
  choice: string;
  steps: Step[];
  frames: Frame[];
  jobs: Job[];
  stays: Stay[];
  blocks: Block[];
  output: Output[];
  buttons: Button[];
  notes: string[];
  sites: Site[];
  scopes: Variable[][];
  objects: HeapObject[];
}

export interface Step {
  say: string;
  kind: string;
  atMs: number;
  site?: number;
  frame?: number;
  job?: number;
  scope?: number;
  phase?: string;
}

export interface Frame {
  name: string;
  caller?: number;
  calledAt?: number;
  host?: boolean;
}

export interface Job {
  name: string;
  label: string;
  queue: string;
  site?: number;
  parent?: number;
  scheduled?: number;
  started?: number;
  ended?: number;
  readyMs?: number;
  waitedMs?: number;
}

export interface Stay {
  place: string;
  name: string;
  detail: string;
  job?: number;
  from: number;
  to: number;
  readyMs?: number;
}

export interface Block {
  label: string;
  step: number;
  startMs: number;
  endMs: number;
}

export interface Output {
  text: string;
  stream: string;
  atMs: number;
  step: number;
  job?: number;
}

export interface Button {
  label: string;
  click?: string;
  request?: string;
}

export interface Site {
  file: string;
  line: number;
  column: number;
}

export interface Variable {
  name: string;
  value: string;
  object?: number;
  outer?: boolean;
}

export interface HeapObject {
  identity: number;
  class: string;
  properties?: Variable[];
  more?: number;
}

export function byId<T>(table: readonly T[], id: number | undefined): T | undefined {
  return id ? table[id - 1] : undefined;
}
