import { within } from '../../engine/abort';
import { NotYet, Refusal } from '../../engine/errors';
import type { Operation } from '../../engine/model';
import { setValue } from './app';
import { implementing, isInDocument, lineOf, type Node, readNode } from './node';
import { standIn } from './position';
import { animationMs } from './control';
import { cellAt, rowAt } from './table';
import { checkText, insertText, keepingSelection, selectText, setText } from './text';
import { has, isEnabled } from './vocabulary';

const LOOK_MS = 700;

/** Looks at a node once more, just before input, and refuses unless it is as it was read. */
export async function confirm(node: Node, { mustShow }: { mustShow: boolean }): Promise<void> {
  const look = async () => {
    await node.app.prepare();
    // A sheet makes a new object for a cell whenever it likes.
    if (node.kind === 'gridcell') node.path = (await cellAt(node.parent!, node.row!, node.column!))[1];
    const subject = standIn(node);
    const now = await readNode(subject.app, subject.path, subject.parent);
    if (!now) throw new NotYet('the control has gone');
    if (now.name !== subject.name) throw new NotYet('the control changed as it was about to be used');
    if (!isEnabled(now) && isEnabled(subject)) throw new NotYet('the control is disabled');
    const isShown = has(now, 'showing') || (node.app.toolkit === 'gtk4' && has(now, 'visible'));
    if (mustShow && !isShown && !node.concealed) throw new NotYet('the control is not on screen');
  };
  await within(LOOK_MS, look(), () => {
    throw new NotYet('the app is not responding');
  });
}

/** Resolves with false if the app turned it down. */
export async function operate(node: Node, operation: Operation): Promise<boolean> {
  const { app, path } = node;
  if ('text' in operation) checkText(operation.text);
  switch (operation.kind) {
    case 'activate': {
      const accepted = await app.send(path, 'Action.DoAction', 'i', 0);
      app.busyUntil = performance.now() + animationMs(node);
      return accepted;
    }
    case 'select':
      return select(node);
    case 'focus':
      await keepingSelection(node, async () => {
        const accepted = await app.send(path, 'Component.GrabFocus');
        if (accepted && app.isGtk3 && node.kind !== 'gridcell') app.givenFocus = path;
      });
      return true;
    case 'setText':
      await setText(node, operation.text);
      return true;
    case 'insertText':
      await insertText(node, operation.text);
      return true;
    case 'setNumber':
      return app.send(path, ...setValue(operation.value));
    case 'selectText':
      // Toolkits report failure here when they have succeeded, so the engine's read-back decides.
      await selectText(node, operation);
      return true;
    default:
      throw new Refusal(`a desktop control has no ${operation.kind}`);
  }
}

async function select(node: Node): Promise<boolean> {
  const { app } = node;
  const index = await app.call<number>(standIn(node).path, 'Accessible.GetIndexInParent');
  if (index < 0) throw new NotYet('the control has gone');
  const line = lineOf(node);
  const table =
    node.row !== undefined || app.toolkit === 'qt'
      ? line.find((above) => implementing(above, 'Table'))
      : undefined;
  if (table) {
    // Rows may have been inserted since the read, so the cell is asked where it is now.
    const [row, others] = await Promise.all([
      rowAt(table, index),
      app.call<number[]>(table.path, 'Table.GetSelectedRows'),
    ]);
    await app.send(table.path, 'Table.AddRowSelection', 'i', row);
    for (const other of others.filter((one) => one !== row))
      await app.send(table.path, 'Table.RemoveRowSelection', 'i', other);
    return true;
  }
  if (isInDocument(node) && node.clickable) return app.send(node.path, 'Action.DoAction', 'i', 0);
  const holder = line.find(({ kind }) => kind === 'combobox') ?? node.parent!;
  if (has(holder, 'multiselectable')) await app.send(holder.path, 'Selection.ClearSelection');
  await app.send(holder.path, 'Selection.SelectChild', 'i', index);
  return true;
}
