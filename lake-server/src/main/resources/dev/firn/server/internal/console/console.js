// Asks the server for the pipeline every few seconds, and shows it. The fragment of the address names the chosen table.

import {graph, timeline} from './drawings.js';
import {bytes, count, grid, html, link, span, time} from './view.js';

const PERIOD_MILLIS = 5000;
const part = id => document.getElementById(id);
const busy = new Set();
let shown = null;
let latestLoad = 0;
let actionProblem = '';

class SignInNeeded extends Error {}

async function ask(method, path, table) {
  const token = sessionStorage.getItem('token');
  const response = await fetch(`console/api/${path}${table ? '?table=' + encodeURIComponent(table) : ''}`,
    {method, headers: token ? {Authorization: `Bearer ${token}`} : {}});
  if (response.status === 401) {
    sessionStorage.removeItem('token');
    throw new SignInNeeded(token ? 'The server does not know that token.' : '');
  }
  const body = await response.json();
  if (!response.ok) {
    throw new Error(body.error.message);
  }
  return body;
}

function chosen() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return '';
  }
}

function report(problem) {
  part('problem').textContent = problem;
  part('problem').hidden = !problem;
}

function condition(table) {
  if (busy.has(table.name)) return {tone: 'busy', word: 'Working'};
  if (table.suspended) return {tone: 'idle', word: 'Suspended'};
  if (table.failing) return {tone: 'failed', word: 'Failing'};
  if (table.lagSeconds == null) return {tone: 'idle', word: 'Never refreshed'};
  if (table.targetSeconds == null) return {tone: 'fresh', word: 'On demand'};
  return table.lagSeconds > table.targetSeconds ? {tone: 'late', word: 'Late'} : {tone: 'fresh', word: 'Fresh'};
}

function nodes(pipeline) {
  const sources = pipeline.sources.map(source =>
    ({...source, inputs: [], tone: '', note: source.kind.replaceAll('_', ' ').toLowerCase()}));
  return sources.concat(pipeline.tables.map(table => {
    const {tone, word} = condition(table);
    return {...table, tone, note: [word, span(table.lagSeconds)].filter(Boolean).join(' · ')};
  }));
}

function lag(table) {
  const filled = html('span', {});
  filled.style.width = `${table.targetSeconds ? Math.min(100, 100 * table.lagSeconds / table.targetSeconds) : 0}%`;
  return [html('span', {class: `bar ${condition(table).tone}`}, filled), span(table.lagSeconds)];
}

async function act(action, table) {
  busy.add(table);
  actionProblem = '';
  draw();
  try {
    await ask('POST', action, table);
  } catch (failure) {
    actionProblem = failure.message;
  }
  busy.delete(table);
  await load();
}

function buttons(table, writable) {
  return ['Refresh', table.suspended ? 'Resume' : 'Suspend'].map(label => html('button', {
    'aria-label': `${label} ${table.name}`,
    disabled: !writable || busy.has(table.name),
    title: !writable && 'Start firn serve with --allow-writes.',
    click: () => act(label.toLowerCase(), table.name),
  }, label));
}

function tables(pipeline) {
  return grid([
    ['Table', table => html('a', {href: link(table.name)}, table.name)],
    ['State', table => html('span', {class: `state ${condition(table).tone}`}, condition(table).word)],
    ['Lag', lag],
    ['Target', table => table.targetLag],
    ['Mode', table => table.mode],
    ['Rows', table => count(table.rows), 'number'],
    ['Size', table => bytes(table.bytes), 'number'],
    ['', table => buttons(table, pipeline.writable), 'number'],
  ], pipeline.tables, 'There is none yet. CREATE DYNAMIC TABLE makes one.');
}

const failed = refresh => refresh.state !== 'SUCCEEDED';
const outcome = refresh => failed(refresh) ? refresh.state : refresh.action;
const toneOf = refresh => failed(refresh) ? 'failed' : {NO_DATA: 'idle', INCREMENTAL: 'fresh'}[refresh.action] ?? 'busy';

function refreshes(pipeline) {
  return grid([
    ['Started', refresh => time(refresh.started)],
    ['Table', refresh => html('a', {href: link(refresh.table), title: refresh.table}, refresh.label)],
    ['Action', refresh => html('span', {class: `state ${toneOf(refresh)}`}, outcome(refresh))],
    ['Trigger', refresh => refresh.trigger],
    ['Took', refresh => span((refresh.ended - refresh.started) / 1000), 'number'],
    ['Inserted', refresh => count(refresh.inserted), 'number'],
    ['Updated', refresh => count(refresh.updated), 'number'],
    ['Deleted', refresh => count(refresh.deleted), 'number'],
    ['Reason or error', refresh => refresh.error ?? refresh.reason, 'prose'],
  ], pipeline.refreshes, 'There was none in the last seven days.');
}

function detail({name, text, note, files}) {
  const figures = files && [
    ['Data files', count(files.dataFiles)],
    ['Mean size', bytes(files.bytes / (files.dataFiles || 1))],
    ['Delete files', count(files.deleteFiles)],
    ['Deleted rows', `${Math.round(100 * files.deletedRows / (files.storedRows || 1))}%`],
    ['Manifests', count(files.manifests)],
    ['Snapshots', count(files.snapshots)],
  ];
  return [
    html('h2', {}, name),
    note && html('p', {class: 'faint'}, note),
    figures && html('dl', {}, figures.map(([term, figure]) => html('div', {}, html('dt', {}, term), html('dd', {}, figure)))),
    text && html('pre', {}, text),
    files && html('div', {id: 'snapshots', class: 'wide long'}, grid([
      ['Committed', snapshot => time(snapshot.committed)],
      ['Snapshot', snapshot => snapshot.id],
      ['Operation', snapshot => snapshot.operation],
      ['Files added', snapshot => count(snapshot.addedFiles), 'number'],
      ['Files removed', snapshot => count(snapshot.removedFiles), 'number'],
      ['Rows added', snapshot => count(snapshot.addedRows), 'number'],
    ], files.latest, 'Nothing was ever written to it.')),
  ].filter(Boolean);
}

function draw() {
  const {pipeline, table} = shown;
  const focused = document.activeElement?.getAttribute('aria-label');
  const scrolled = part('snapshots')?.scrollTop;
  const words = pipeline.tables.map(each => condition(each).word);
  part('summary').textContent =
    [...new Set(words)].map(word => `${words.filter(each => each === word).length} ${word.toLowerCase()}`).join(' · ');
  part('updated').textContent = `As of ${time(pipeline.now)}`;
  part('graph').replaceChildren(graph(nodes(pipeline), table?.name));
  part('graph').parentElement.hidden = pipeline.tables.length === 0;
  part('tables').replaceChildren(tables(pipeline));
  part('detail').hidden = !table;
  part('detail').replaceChildren(...(table ? detail(table) : []));
  part('refreshes-title').textContent = table?.text ? `Refreshes of ${table.name}` : 'Refreshes';
  part('refreshes').replaceChildren(refreshes(pipeline));
  const marks = pipeline.refreshes.map(refresh => ({
    lane: refresh.table, label: refresh.label, start: refresh.started, end: refresh.ended, tone: toneOf(refresh),
    title: `${outcome(refresh)} at ${time(refresh.started)}`,
  }));
  part('timeline').replaceChildren(marks.length ? timeline(marks, pipeline.now, part('timeline').clientWidth) : '');
  part('snapshots')?.scrollTo(0, scrolled);
  [...document.querySelectorAll('button')].find(button => focused && button.getAttribute('aria-label') === focused)?.focus();
}

async function describe(name, pipeline) {
  const node = [...pipeline.tables, ...pipeline.sources].find(each => each.name === name);
  if (!node || (node.kind && node.kind !== 'TABLE')) {
    return node && {name, note: 'It has no snapshots or files of its own.'};
  }
  try {
    return {...node, files: await ask('GET', node.kind ? 'table' : 'dynamic-table', name)};
  } catch (failure) {
    return {...node, note: failure.message};
  }
}

async function load() {
  const turn = ++latestLoad;
  const name = chosen();
  try {
    const pipeline = await ask('GET', 'pipeline', name);
    const table = await describe(name, pipeline);
    if (turn === latestLoad) {
      shown = {pipeline, table};
      part('sign-in').hidden = true;
      document.querySelector('main').hidden = false;
      draw();
      report(actionProblem);
    }
  } catch (failure) {
    if (failure instanceof SignInNeeded) {
      part('sign-in').hidden = false;
      document.querySelector('main').hidden = true;
    }
    if (turn === latestLoad) {
      report(failure instanceof TypeError ? 'The server does not answer.' : failure.message);
    }
  }
}

/** The longer an answer takes, the longer the pause, so that an open page does not keep the server busy. */
async function poll() {
  const began = performance.now();
  if (!document.hidden && part('sign-in').hidden) {
    await load();
  }
  setTimeout(poll, Math.min(Math.max(PERIOD_MILLIS, 10 * (performance.now() - began)), 12 * PERIOD_MILLIS));
}

part('sign-in').addEventListener('submit', event => {
  event.preventDefault();
  sessionStorage.setItem('token', part('token').value.trim().replace(/[^!-~]/g, '?'));
  part('token').value = '';
  load();
});
window.addEventListener('hashchange', load);
poll();
