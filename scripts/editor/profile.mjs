import fs from 'node:fs';
import { join } from 'node:path';
import { publishFile } from '../lib/files.mjs';

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.enableExperiments': false,
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.enabled': false,
  // Native dialogs and menus are out of Playwright's reach.
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
};

/** The folders of one throwaway editor: its own user data, extensions, home and workspace. */
export class Profile {
  constructor(parent) {
    fs.mkdirSync(parent, { recursive: true });
    this.root = fs.realpathSync(fs.mkdtempSync(join(parent, 'editor-')));
    this.userData = join(this.root, 'user-data');
    this.extensions = join(this.root, 'extensions');
    this.home = join(this.root, 'home');
    this.workspace = join(this.root, 'workspace');
    for (const folder of [this.userData, this.extensions, this.home, this.workspace]) fs.mkdirSync(folder);
  }

  get arguments() {
    return ['--user-data-dir', this.userData, '--extensions-dir', this.extensions];
  }

  get environment() {
    // Inherited from an editor's terminal, these would tie the new editor to that one or to the real home.
    const inherited = /^(VSCODE_|ELECTRON_|CODE_SERVER_|XDG_\w+_HOME$|(HASHED_)?PASSWORD$|PORT$)/;
    const kept = Object.entries(process.env).filter(([name]) => !inherited.test(name));
    return { ...Object.fromEntries(kept), HOME: this.home };
  }

  /** Writes files by path below the profile; anything but a string becomes JSON. */
  write(files) {
    for (const [path, contents] of Object.entries(files)) {
      const text = typeof contents === 'string' ? contents : JSON.stringify(contents, null, 2);
      publishFile(join(this.root, path), text);
    }
  }

  /** code-server reads machine-scoped settings from Machine/, desktop VS Code from User/. */
  writeSettings({ settings, machineSettings = {} }, { remote }) {
    this.write({
      'user-data/User/settings.json': { ...quietSettings, ...settings, ...(remote ? {} : machineSettings) },
      ...(remote && { 'user-data/Machine/settings.json': machineSettings }),
    });
  }

  /** What a log output channel has written so far, across reloads. */
  readLog(channel) {
    const logs = join(this.userData, 'logs');
    return fs
      .readdirSync(logs, { recursive: true })
      .filter((path) => path.endsWith(`${channel}.log`))
      .sort()
      .map((path) => fs.readFileSync(join(logs, path), 'utf8'))
      .join('');
  }

  remove() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
