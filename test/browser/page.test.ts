import { pathToFileURL } from 'node:url';
import { chromium, type Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { HOST_IDS } from '../../src/index.js';
import { CHINESE, MARKUP, sample } from './sample.js';

let browser: Browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? which.sync('chromium') });
});
afterAll(() => browser.close());

async function open(words, options = {}, hosts?: readonly string[]) {
  const app = sample(words);
  if (hosts) app.write({ '.huoban/config.yaml': `hosts: [${hosts.join()}]\n` });
  app.write({ 'page.html': app.run(['explain', '--format', 'html']).stdout });
  const page = await browser.newPage(options);
  onTestFinished(() => page.close());
  const seen: string[] = [];
  page.on('request', (request) => seen.push(request.url()));
  page.on('console', (message) => seen.push(message.text()));
  const url = pathToFileURL(app.at('page.html')).href;
  await page.goto(url);
  for (const summary of await page.locator('details:not([open]) > summary').elementHandles()) await summary.click();
  return { page, seen, url };
}

test.each([MARKUP, CHINESE])("users' text stays text, and nothing else is loaded: %s", async (words) => {
  const { page, seen, url } = await open(words);
  expect(seen).toEqual([url]);
  expect(await page.locator('script, img, [onerror]').count()).toBe(0);
  for (const id of ['flows', 'layers', 'policy', 'runs'])
    expect(await page.locator(`#${id}`).innerText(), id).toContain(words);
  expect(await page.locator('svg title').allTextContents()).toContainEqual(expect.stringContaining(words));
});

test('it shows the graph, origins, budgets, enforcement and the timeline', async () => {
  const { page } = await open('Words');
  const textOf = (selector) => page.locator(selector).allTextContents();
  expect(await textOf('.node text:not(.detail)')).toEqual(['Start', '起草', 'Checkpoint', 'review', 'Completed']);
  expect(await textOf('.edge text')).toEqual(['pass', 'redo (at most 2)', 'again (at most 1)']);
  const looseEnds = await page.evaluate(`[...document.querySelectorAll('.edge path')].flatMap((path) =>
    [0, path.getTotalLength()].map((at) => path.getPointAtLength(at)).filter(({ x, y }) =>
      [...document.querySelectorAll('.node rect')].map((rect) => rect.getBBox()).every((box) =>
        x < box.x - 2 || x > box.x + box.width + 2 || y < box.y - 2 || y > box.y + box.height + 2))).length`);
  expect(looseEnds).toBe(0);
  expect((await textOf('#layers tbody tr'))[0]).toMatch(
    /2was "Words" at profiles\/a\.yaml:\d+Profile\/app profiles\/b\.yaml:\d+/,
  );
  expect((await textOf('#hosts .figures'))[0]).toMatch(/^\d+ of 9,000 bytes/);
  expect(await textOf('#policy tbody tr:has-text("git push") td[data-label=Hosts]')).toEqual([
    expect.stringMatching(/(?:native|guarded) claude/),
  ]);
  expect((await textOf('.timeline li div')).slice(-2)).toEqual(['起草 submitted by Words', 'C1 waits: Words']);
  await page.click('nav a:has-text("Runs")');
  expect(page.url()).toMatch(/#runs$/);
});

test.each([360, 1280])('at %i pixels nothing sticks out of the page, a card or a node', async (width) => {
  const { page } = await open(CHINESE + MARKUP + 'x'.repeat(120), { viewport: { width, height: 800 } });
  const overflowing = await page.evaluate(`[
    ...[document.documentElement, ...document.querySelectorAll('.card')].filter((box) => box.scrollWidth > box.clientWidth),
    ...[...document.querySelectorAll('.node text')].filter((text) => text.getBBox().width > text.parentNode.querySelector('rect').getBBox().width),
  ].map((element) => element.outerHTML.slice(0, 200))`);
  expect(overflowing).toEqual([]);
});

test('the Policy table fits the page with every host', async () => {
  const hosts = HOST_IDS.filter((id) => id !== 'agents');
  const { page } = await open('Words', { viewport: { width: 1000, height: 800 } }, hosts);
  expect(await page.locator('#policy tr:has-text("git push") [title]').count()).toBe(hosts.length);
  expect(await page.locator('#policy .scroll').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("it follows the system's light or dark scheme", async () => {
  const { page } = await open('Words');
  const redOf = async (colorScheme, property) => {
    await page.emulateMedia({ colorScheme });
    return Number(/\d+/.exec(await page.evaluate(`getComputedStyle(document.body).${property}`))![0]);
  };
  expect(await redOf('light', 'backgroundColor')).toBeGreaterThan((await redOf('light', 'color')) + 150);
  expect(await redOf('dark', 'color')).toBeGreaterThan((await redOf('dark', 'backgroundColor')) + 150);
});
