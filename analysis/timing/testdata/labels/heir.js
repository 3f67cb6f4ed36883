import { Job } from './heir-base.js';
export class Eager extends Job {
  defer(task) { task(); }
}
