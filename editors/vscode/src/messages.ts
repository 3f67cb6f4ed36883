// What the extension and its panel say to each other.

import type { Site, Story } from '../../../trace/viewer/src/story.ts';

export interface Shown {
  story: Story;
  /** What a trace has been given so far, and what its server could be asked. A recording takes no inputs. */
  replay?: { inputs: string[]; routes: string[] };
  startMs?: number;
}

export type ExtensionMessage = { type: 'show'; shown: Shown } | { type: 'stale'; reason: string };

/** The messages that ask for the trace again, with a change. */
export type ReplayMessage =
  | { type: 'click'; selector: string; ms: number }
  | { type: 'request'; method: string; path: string; body: string; ms: number }
  | { type: 'reset' }
  | { type: 'explore' };

export type PanelMessage =
  | ReplayMessage
  | { type: 'ready' }
  | { type: 'site'; site?: Site }
  | { type: 'outcome'; outcome: number }
  | { type: 'again' };
