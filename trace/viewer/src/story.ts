// The JSON that the Go package trace/story writes. Its comments explain each member.
// Every ID counts from 1, and an ID that is left out means "none".

export interface Story {
  title: string;
  host: string;
  recorded: boolean;
  explored: boolean;
  found: number;
  exhaustive: boolean;
  sources: Source[];
  phases: Phase[];
  places: Place[];
  runs: Run[];
}

export interface Source {
  file: string;
  name: string;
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
  ending: string;
  steps: Step[];
  sentences: string[][];
  frames: Frame[];
  jobs: Job[];
  stays: Stay[];
  blocks: Block[];
  output: Output[];
  answers: Answer[];
  results: string[];
  buttons: Button[];
  findings: Finding[];
  gaps: Gap[];
  notes: string[];
  threads: string[];
  groups: Group[];
  sites: Site[];
  scopes: Variable[][];
  objects: HeapObject[];
}

export interface Step {
  say: number;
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
  own?: boolean;
  scheduled?: number;
  started?: number;
  ended?: number;
  readyMs?: number;
  waitedMs?: number;
  heldBy?: string;
  startMs?: number;
  endMs?: number;
  thread?: number;
  group?: number;
  callers?: number[];
}

export interface Stay {
  place: string;
  name: string;
  detail: string;
  job?: number;
  site?: number;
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

export interface Answer {
  text: string;
  step: number;
}

export interface Remark {
  message: string;
  site?: number;
}

export interface Finding extends Remark {
  rule: string;
  severity: string;
  step: number;
  related: Remark[];
}

export interface Gap {
  lacks: 'statements' | 'variables' | 'steps' | 'jobs';
  from: number;
  fromMs?: number;
  note: string;
}

export interface Group {
  kind: string;
  name: string;
  step: number;
  startMs: number;
  endMs: number;
  busyMs: number;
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
  name?: string;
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
