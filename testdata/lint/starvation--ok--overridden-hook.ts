class Poller {
  protected stopped = false;
  protected async pause(): Promise<void> {}
  async run() {
    setTimeout(() => { this.stopped = true; }, 1000);
    while (!this.stopped) await this.pause();
  }
}
class TimedPoller extends Poller {
  protected override pause() { return new Promise<void>((r) => setTimeout(r, 50)); }
}
new TimedPoller().run().catch(console.error);
