import { type App, SCREEN, type WindowInfo } from '../engine/model';
import type { Subject } from '../engine/ports';

/** How to know the editor, or whatever else hosts the agent, among the windows. */
export interface Host {
  /** This process and those that it descends from. */
  pids: number[];
  /** The product's name, as its window titles give it. */
  name?: string;
  /** The editor is shown in a browser, and nothing says which. */
  inBrowser?: boolean;
}

export type Sensitivity = 'terminal' | 'passwords' | 'settings' | 'screen' | 'files';

const oneOf = (names: string) =>
  new RegExp(`^(${names.trim().split(/\s+/).join('|')})(\\.exe|\\.bin)?$`, 'i');

const EDITORS = oneOf(`
  code code-insiders code-oss code.-.(insiders|oss) (vs)?codium cursor windsurf positron kiro trae antigravity
  visual.studio.code.* com\\.microsoft\\.vscode.* com\\.vscodium`);
const BROWSERS = oneOf(`
  (google.)?chrome.* chromium.* firefox.* ms-?edge microsoft.edge.* safari brave.* opera vivaldi.* arc zen epiphany librewolf`);
const FILE_PICKERS = oneOf(`
  xdg-desktop-portal-\\w+ kdialog pickerhost com\\.apple\\.appkit\\.xpc\\.openandsavepanelservice open.and.save.panel.service.*`);
const SENSITIVE: [Sensitivity, RegExp][] = [
  [
    'terminal',
    oneOf(`
      .*terminal.* [ux]?xterm u?rxvt.* konsole kgx ptyxis tilix terminator alacritty kitty wezterm.* foot(client)? st
      ghostty guake yakuake sakura iterm2? warp hyper tabby cmd powershell.* pwsh conhost openconsole wt mintty putty`),
  ],
  [
    'passwords',
    oneOf(`
      keepass.* 1password.* bitwarden lastpass dashlane enpass nordpass proton.?pass seahorse secrets kwallet.*
      keychain.access passwords gcr-prompter pinentry.* .*polkit.* .*askpass securityagent credentialuibroker`),
  ],
  [
    'settings',
    oneOf(`
      gnome-control-center gnome-tweaks dconf-editor systemsettings5? system.(settings|preferences) xfce4-settings.*
      cinnamon-settings.* mate-control-center control regedit mmc`),
  ],
];

const goesBy = (app: App, names: RegExp) =>
  [app.id, app.name, ...(app.aliases ?? [])].some((name) => names.test(name));
const isPage = (app: App) => /^(https?|file):/.test(app.id);

/** What makes an app worth a warning. Such an app is never granted for always. */
export function sensitivityOf(app: App): Sensitivity | undefined {
  if (app.id === SCREEN) return 'screen';
  if (app.id.startsWith('file:')) return 'files';
  return isPage(app) ? undefined : SENSITIVE.find(([, names]) => goesBy(app, names))?.[0];
}

function showsHost({ app, pid, title = '', isolated, showsEditor }: Subject, host: Host): boolean {
  if (showsEditor) return true;
  if (isPage(app) || goesBy(app, BROWSERS)) {
    const products = ['code-server', 'Visual Studio Code', host.name];
    return (
      (!!host.inBrowser && !isolated && pid !== undefined) ||
      title.split(/ [-–—] /).some((part) => products.includes(part.trim()))
    );
  }
  return (
    !isolated &&
    ((pid !== undefined && host.pids.includes(pid)) || (pid !== undefined && goesBy(app, EDITORS)))
  );
}

/** Why no grant can open a subject, if so. */
export function protectionOf(subject: Subject, host: Host): string | undefined {
  return showsHost(subject, host)
    ? 'that window may show the editor that hosts this agent, so it is off limits; use editor commands and files instead'
    : undefined;
}

/** A file picker runs in a process of its own, on its owner's behalf. */
export const grantedApp = (window: WindowInfo, owner: WindowInfo | undefined): App =>
  owner && goesBy(window.app, FILE_PICKERS) ? owner.app : window.app;
