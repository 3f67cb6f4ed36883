// Makes the README's pictures: the extension in code-server, at the moment when the bell's click waits.

import { join } from 'node:path';
import { startCodeServer, Workbench } from './code-server.ts';
import { launchChromium, project, root } from './support.ts';

const server = await startCodeServer({ trusted: true });
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1500, height: 876 }, deviceScaleFactor: 1.5 });
  const workbench = new Workbench(page);
  await workbench.load(server, project());
  await workbench.open('tea-room.js');
  await workbench.command('View: Toggle Primary Side Bar Visibility');
  await workbench.traceByLens('Run with trace');
  await workbench.pressPageButton('Brew and stare', 100);
  await workbench.pressPageButton('Ring the bell', 1100);
  await workbench.panel.locator('.bar.wait').click();

  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await workbench.panel.locator(`body.vscode-${colorScheme}`).waitFor();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(root, `docs/images/vscode-${colorScheme}.png`), animations: 'disabled' });
  }
} finally {
  await browser.close();
  await server.stop();
}
