import * as vscode from 'vscode';
import { examine } from '../doctor/examine';
import { report } from '../doctor/report';
import { ensureReady } from './controls';
import type { Feature, Service } from './service';

const { l10n, window, workspace } = vscode;

async function runSelfTest(service: Service): Promise<void> {
  if (!(await ensureReady(service))) return;
  const caller = { key: 'self-test', label: l10n.t('Self-test') };
  const title = l10n.t('Testing in a text editor. Leave the pointer and keyboard alone for a moment.');
  const findings = await window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    (_, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      return examine({
        host: `${vscode.env.appName} ${vscode.version}`,
        dist: service.context.asAbsolutePath('dist'),
        driver: service.runtime!.driver,
        browserPath: service.settings.get('browser.path'),
        call: (tool, input) => service.call(tool, input, caller, { signal: cancel.signal }),
      }).finally(() => service.sessions.end(caller.key));
    },
  );
  await window.showTextDocument(
    await workspace.openTextDocument({ language: 'plaintext', content: `${report(findings)}\n` }),
  );
}

export const selfTestFeature: Feature = (service) =>
  service.command('runSelfTest', () => runSelfTest(service));
