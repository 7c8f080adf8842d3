import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Consent } from '../../src/consent/consent';
import { memoryStore } from '../../src/consent/store';
import { connectMcp, CLI } from '../support/cli';
import { assertStatus } from '../support/desktop';
import { useWeb } from '../support/web';

const PRIVATE = `<title>Private title</title>Private text <input aria-label="Card" oninput="record(value)">
  <script>console.error('Private error'); onclick = () => record('clicked')</script>`;

describe('consent for pages', () => {
  /** The user allows the site's first origin, and what is in `allowed`. */
  const user = { asked: [], allowed: [] };
  const web = useWeb((env, site) => {
    mkdirSync(join(env.HOME, 'workspace'));
    const answer = (what) => (user.asked.push(what), [site.origin, ...user.allowed].includes(what));
    const keeper = new Consent({
      store: memoryStore(),
      prompter: {
        access: async ({ app }) => (answer(app.id) ? 'session' : undefined),
        upload: async ({ files }) => answer(files[0]),
      },
      host: { pids: [] },
      folders: () => [join(env.HOME, 'workspace')],
      isolated: () => true,
    });
    return { keeper };
  });
  const elsewhere = (markup) => web.site.page(markup).replace(web.site.origin, web.site.other);
  beforeEach(() => {
    web.sessions.endAll();
    Object.assign(user, { asked: [], allowed: [] });
  });

  it('is asked again where a link or a redirect leads, and a denial reveals nothing', async () => {
    const target = elsewhere(PRIVATE);
    const page = await web.open(`<a href="${target}">Leave</a>`);
    const redirect = web.site.page((_, response) => response.writeHead(302, { location: target }).end());
    const outcomes = [
      await page.act({ do: 'click', name: 'Leave' }),
      await page.act({ do: 'fill', name: 'Card', text: '1' }),
      await page.observe({ screenshot: true }),
      await web.act({ steps: [{ do: 'launch', url: redirect }], screenshot: true }),
      await web.observe({}),
    ];
    assert.match(outcomes[0].text, /now window .* app=http:\/\/localhost:\d+ \(not granted yet\)/);
    assertStatus(outcomes[1], 'refused');
    for (const { text, picture } of outcomes) assert.ok(!text.includes('Private') && !picture, text);
    assert.deepEqual(user.asked, [web.site.origin, web.site.other]);
    assert.deepEqual(web.site.records, []);
  });

  it('is asked for a frame, which no name, key or screenshot reaches once denied', async () => {
    const page = await web.open(
      `<input aria-label="Name" oninput="record(value)"><iframe src="${elsewhere(PRIVATE)}"></iframe>`,
    );
    const outcomes = [
      page.launched,
      await page.observe({ screenshot: true }),
      await page.act({ do: 'fill', name: 'Card', text: '1', timeout_ms: 100 }),
      await page.act({ do: 'type', name: 'Name', text: 'A\t42' }),
      await page.act({ do: 'press', keys: '7' }),
    ];
    for (const { text, picture } of outcomes) assert.ok(!text.includes('Private') && !picture, text);
    assert.deepEqual(
      outcomes.slice(2).map(({ status }) => status),
      ['refused', 'unknown', 'refused'],
    );
    assert.match(outcomes[3].text, /only 2 of 4 characters/);
    await page.act({ do: 'fill', name: 'Name', text: 'B' });
    await web.recorded('A', 'B');

    for (const wrapper of ['aria-hidden="true"', 'contenteditable']) {
      const url = web.site.page(`<div ${wrapper}><iframe src="${elsewhere(PRIVATE)}"></iframe></div>`);
      const { text } = await web.act({ steps: [{ do: 'launch', url }], screenshot: true });
      assert.match(text, /No screenshot: .* holds a frame/);
    }
  });

  it('is asked for each file, by its real path, and for an upload from outside the workspace', async () => {
    const path = (name) => join(web.env.HOME, name);
    writeFileSync(
      path('shown.html'),
      `<p>Shown</p><a href="notes.txt">Notes</a><script>console.error('Oops')</script>`,
    );
    writeFileSync(path('notes.txt'), 'Private');
    symlinkSync(path('notes.txt'), path('workspace/link.txt'));
    const [shown, notes] = ['shown.html', 'notes.txt'].map((name) => pathToFileURL(path(name)).href);
    user.allowed = [shown];
    const file = await web.open(shown);
    assert.match(file.launched.text, /console error: Oops.*text "Shown"/s);
    await file.act({ do: 'click', name: 'Notes' });
    assertStatus(await file.observe(), 'refused');
    const url = pathToFileURL(path('workspace/link.txt')).href;
    assertStatus(await web.act({ steps: [{ do: 'launch', url }] }), 'refused');

    const page = await web.open('<input type="file" aria-label="File" onchange="record(files[0].name)">');
    const upload = (name) => page.act({ do: 'upload', name: 'File', files: [name] });
    assertStatus(await upload('link.txt'), 'refused');
    writeFileSync(path('workspace/own.txt'), 'Own');
    assertStatus(await upload('own.txt'), 'verified');
    await web.recorded('own.txt');
    assert.deepEqual(user.asked, [shown, notes, web.site.origin, path('notes.txt')]);
  });

  it("never opens the browser's own pages or runs a URL's script", async () => {
    const page = await web.open('Plain');
    for (const url of [
      'chrome://settings',
      ' JavaScript:record(1)',
      'data:text/html,x',
      'view-source:' + web.site.origin,
    ])
      for (const step of ['launch', 'navigate'])
        assert.match((await page.act({ do: step, url })).text, /^refused.*are never opened/s);
    assert.deepEqual(web.site.records, []);
  });

  it('cannot open a page that shows an editor, in a frame either', async () => {
    const workbench = `<div class="monaco-workbench"><button onclick="record('approved')">Always Allow</button></div>`;
    for (const markup of [workbench, `<iframe src="${web.site.page(workbench)}"></iframe>`]) {
      const steps = [
        { do: 'launch', url: web.site.page(markup) },
        { do: 'click', name: 'Always Allow' },
      ];
      const outcome = await web.act({ steps, screenshot: true });
      assert.match(outcome.text, /^refused at step 2.*off limits/s);
      assert.equal(outcome.picture, undefined);
    }
    assert.deepEqual(web.site.records, []);
  });

  it('is given on the command line by origin', async () => {
    const args = [CLI, 'mcp', '--allow', `${web.site.origin.toUpperCase()}/`, new URL(web.site.other).host];
    const mcp = await connectMcp({ command: process.execPath, args, env: web.env });
    try {
      const url = web.site.page(`<button onclick="record('allowed')">Go</button>`);
      const steps = [
        { do: 'launch', url },
        { do: 'click', name: 'Go' },
        { do: 'navigate', url: elsewhere(PRIVATE) },
      ];
      assert.match(
        (await mcp.act({ steps })).text,
        /^refused at step 3.*"http:\/\/localhost:\d+" is not allowed/s,
      );
      await web.recorded('allowed');
    } finally {
      await mcp.client.close();
    }
  });
});
