import { within } from '../../../engine/abort';
import type { WindowInfo } from '../../../engine/model';
import { appOfProcess, lineageOf } from '../../processes';
import type { App } from '../app';
import type { Bus } from '../bus';
import { topLevels } from '../frames';
import { has } from '../vocabulary';

export interface Frame {
  window: WindowInfo;
  app: App;
  path: string;
}

/** An app that takes longer keeps the windows that it had. */
const ANSWER_MS = 400;

export const identityOf = (
  pid: number,
  id: string,
  names: string[] = [],
): Pick<WindowInfo, 'id' | 'pid' | 'app' | 'lineage'> => ({
  id,
  pid,
  app: appOfProcess(pid, names) ?? { id: `window ${id} of ${process.pid}`, name: names[0] ?? 'unknown' },
  lineage: lineageOf(pid),
});

/** Wayland shows no client another's windows, so the apps themselves are asked, over the accessibility bus. */
export class Frames {
  private known = new Map<App, Frame[]>();
  private readonly silent = new WeakSet<App>();

  constructor(private readonly bus: Bus) {}

  /** An app's are in the order in which it opened them. */
  async list(): Promise<Frame[]> {
    const apps = await this.bus.list();
    this.known = new Map(
      await Promise.all(apps.map(async (app) => [app, await this.framesOf(app)] as const)),
    );
    return [...this.known.values()].flat();
  }

  async answers(pid: number, timeoutMs: number): Promise<boolean> {
    const own = [...this.known.keys()].filter((app) => app.pid === pid);
    return !(await Promise.all(own.map((app) => app.answers(timeoutMs)))).includes(false);
  }

  find(id: string): Frame | undefined {
    return [...this.known.values()].flat().find(({ window }) => window.id === id);
  }

  private async framesOf(app: App): Promise<Frame[]> {
    // A frozen app would otherwise slow every list.
    if (!(await app.answers(this.silent.has(app) ? ANSWER_MS / 10 : ANSWER_MS))) {
      this.silent.add(app);
      return this.known.get(app) ?? [];
    }
    this.silent.delete(app);
    const nodes = await within(5 * ANSWER_MS, topLevels(app), () => undefined);
    // GTK 3 puts each menu and tooltip in a nameless window.
    const real = nodes?.filter(
      (node) =>
        (node.kind === 'window' || node.kind === 'alert') &&
        (node.name || has(node, 'resizable') || has(node, 'modal')),
    );
    const frames = real?.map((node) => ({
      app,
      path: node.path,
      window: {
        ...identityOf(app.pid, app.name + node.path),
        title: node.name,
        focused: has(node, 'active'),
        modal: has(node, 'modal'),
      },
    }));
    return frames ?? this.known.get(app) ?? [];
  }
}
