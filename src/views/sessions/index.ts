import * as vscode from 'vscode';
import type { Feature } from '../../editor/service';
import { registerSessionCommands } from './commands';
import { SessionItem } from './items';
import { Viewer } from './viewer';

/** A batch writes many lines in a moment, which need only one redraw. */
const REFRESH_MS = 120;
const PRUNE_MS = 3_600_000;

export const sessionsFeature: Feature = (service) => {
  const { context, journal, sessions } = service;
  const viewer = new Viewer(journal, vscode.Uri.joinPath(context.extensionUri, 'media', 'session.svg'));
  const changed = new vscode.EventEmitter<void>();
  const tree = vscode.window.createTreeView<vscode.TreeItem>('computerUse.sessions', {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (item) => item,
      getChildren: async (parent) =>
        parent instanceof SessionItem
          ? parent.children()
          : (await journal.list()).map(
              (session, index) =>
                new SessionItem(
                  session,
                  index === 0,
                  sessions.all.find(({ id }) => id === session.id)?.caller.key,
                ),
            ),
    },
  });

  let timer: NodeJS.Timeout | undefined;
  const refresh = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      changed.fire();
      viewer.update();
    }, REFRESH_MS);
  };
  const prune = () => void journal.track(journal.prune());
  const pruning = setInterval(prune, PRUNE_MS);
  prune();

  registerSessionCommands(service, viewer);
  service.listen(journal.changed, refresh);
  context.subscriptions.push(
    tree,
    changed,
    viewer,
    new vscode.Disposable(() => [timer, pruning].forEach(clearTimeout)),
    // Other windows write to the same journal.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
    tree.onDidChangeVisibility(({ visible }) => visible && refresh()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('computerUse.sessions') && prune(),
    ),
  );
};
