// What the extension and its panel say to each other.

import type { Button, Site, Story } from '../../../trace/viewer/src/story.ts';

export interface Shown {
  story: Story;
  inputs: string[];
  startMs?: number;
}

export type PanelMessage =
  | { type: 'ready' }
  | { type: 'site'; site?: Site }
  | { type: 'input'; pressed: Button; ms: number }
  | { type: 'reset' }
  | { type: 'explore' };
