// The script of the self-contained HTML file.

import { mount } from './viewer.ts';

mount(JSON.parse(document.getElementById('story')?.textContent ?? ''));
