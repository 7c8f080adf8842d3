import * as vscode from 'vscode';
import { checkPrerequisites, type Prerequisite } from '../driver/prerequisites';
import { inert } from '../editor/inert';
import type { Feature, Service } from '../editor/service';
import { type PermissionRow, permissionRows } from './permission-rows';

const { l10n, commands, window } = vscode;

async function mend({ fix, cure }: Prerequisite): Promise<unknown> {
  switch (fix?.kind) {
    case 'command': {
      const terminal = window.createTerminal(l10n.t('Computer Use'));
      terminal.show();
      // Typed but not run: installing is for the user to decide.
      return terminal.sendText(fix.command, false);
    }
    case 'setting':
      return commands.executeCommand('workbench.action.openSettings', fix.setting);
    case 'url':
      return vscode.env.openExternal(vscode.Uri.parse(fix.url));
    case 'permission':
      return commands.executeCommand('computerUse.requestPermission', fix.permission);
    case undefined:
      return void window.showInformationMessage(cure);
  }
}

function offerRestartAfterCrashLoop(service: Service): void {
  let wasFailed = false;
  service.listen(service.driverChanged, () => {
    const state = service.runtime?.driver.supervisor.state;
    const isNew = state?.phase === 'failed' && !wasFailed;
    wasFailed = state?.phase === 'failed';
    if (!isNew) return;
    void window
      .showErrorMessage(
        l10n.t('The Computer Use driver keeps failing: {0}', inert(state.problem ?? '', 500)),
        { title: l10n.t('Restart Driver'), command: 'computerUse.restartDriver' },
        { title: l10n.t('Show Log'), command: 'computerUse.showLog' },
      )
      .then((answer) => answer && commands.executeCommand(answer.command));
  });
}

async function resetGrants({ consent }: Service): Promise<void> {
  const question = l10n.t('Forget every app that you have always allowed or blocked?');
  if (!(await window.showWarningMessage(question, { modal: true }, l10n.t('Reset')))) return;
  await consent.lasting.clear();
  consent.changed.fire();
}

/** The Permissions view: on or off, the driver, what the machine must have, and what each app is granted. */
export const permissionsFeature: Feature = (service) => {
  const { consent, context } = service;
  const changes = new vscode.EventEmitter<void>();
  let prerequisites: Prerequisite[] | undefined;
  const view = window.createTreeView<PermissionRow>('computerUse.permissions', {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children : permissionRows(service, prerequisites)),
    },
  });

  const check = async () => {
    const { runtime } = service;
    // Checking starts processes, so it waits until somebody looks.
    if (!runtime || !view.visible) return;
    const found = await checkPrerequisites({
      dist: context.asAbsolutePath('dist'),
      desktop: runtime.driver.stage.isPrivate ? 'private' : 'user',
      env: process.env,
      browserPath: service.settings.get('browser.path'),
      supervisor: runtime.driver.supervisor,
      l10n,
    });
    if (service.runtime !== runtime) return;
    prerequisites = found;
    changes.fire();
  };
  const recheck = () => void check().catch((error: Error) => service.log.error(error));

  for (const notifier of [service.driverChanged, service.latch.changed, consent.changed])
    service.listen(notifier, () => changes.fire());
  service.listen(service.changed, () => {
    prerequisites = undefined;
    changes.fire();
    recheck();
  });
  context.subscriptions.push(
    view,
    changes,
    view.onDidChangeVisibility(recheck),
    // The user may be back from mending something.
    window.onDidChangeWindowState(({ focused }) => {
      if (focused && prerequisites?.some(({ ok, optional }) => !ok && !optional)) recheck();
    }),
  );

  service.command('checkPrerequisites', async () => {
    await commands.executeCommand('computerUse.permissions.focus');
    await check();
  });
  service.command('fixPrerequisite', ({ prerequisite }: PermissionRow) => mend(prerequisite!).then(check));
  service.command('revoke', ({ appId }: PermissionRow) => consent.revoke(appId!));
  service.command('unblock', ({ appId }: PermissionRow) => consent.unblock(appId!));
  service.command('resetGrants', () => resetGrants(service));
  offerRestartAfterCrashLoop(service);
};
