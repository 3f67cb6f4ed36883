export class Cooldown {
  private until = 0;
  arm(ms: number) { this.until = Date.now() + ms; }
  private expired() { return Date.now() >= this.until; }
  wait(): void {
    while (!this.expired()) { // want busy-wait
      continue;
    }
  }
}
