import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { realpath } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf, Refusal } from '../engine/errors';
import { mentions, sameName } from '../engine/names';
import type { Launched, LaunchPlan } from '../engine/ports';
import { quote } from '../engine/secrets';
import { findProgram, installedApps } from './installed';
import { bundleAt } from './installed/macos';
import { appOfCommand } from './processes';
import { signalGroup } from './reaper';
import type { Stage } from './stage';

/** How long a program gets to end by itself before it is killed. */
const END_MS = 1_500;

/** Finds programs and starts them, with no shell. */
export class Programs {
  constructor(
    private readonly stage: Stage,
    /** Where a relative path starts, and where a program runs. */
    private readonly cwd: () => string,
  ) {}

  async installed(find: string): Promise<string[]> {
    const apps = (await installedApps(this.stage.baseEnv)).filter(({ name, command, opener }) =>
      [name, opener ? '' : basename(command[0] ?? '')].some((text) => mentions(text, find)),
    );
    const isCommand =
      apps.length === 0 && !/[\\/]/.test(find) && (await findProgram(find, this.stage.baseEnv, this.cwd()));
    return isCommand ? [find] : [...new Set(apps.map(({ name }) => name))];
  }

  async plan(name: string, args: string[]): Promise<LaunchPlan> {
    const { baseEnv } = this.stage;
    const cwd = this.cwd();
    const direct = await findProgram(name, baseEnv, cwd);
    // macOS ignores case in file names, so there "Calendar" is also /usr/bin/calendar.
    const apps = direct && process.platform !== 'darwin' ? [] : await installedApps(baseEnv);
    const listed =
      /[\\/].*\.app\/?$/.test(name) && process.platform === 'darwin'
        ? [bundleAt(resolve(cwd, name))]
        : apps.filter((app) => app.id === name || sameName(app.name, name));
    if (new Set(listed.map(({ command }) => command.join(' '))).size > 1) {
      throw new Refusal(
        `several apps are called ${quote(name)}; give one's program: ${listed.map(({ command, opener }) => quote(command.at(opener ? -1 : 0)!)).join(', ')}`,
      );
    }
    const [program = name, ...ownArgs] = listed[0]?.command ?? [];
    const path = await findProgram(program, baseEnv, cwd);
    if (!path) {
      const similar = (await this.installed(name)).slice(0, 8).map(quote).join(', ');
      const cure = /\s/.test(name)
        ? 'app is one program, and its arguments go in args'
        : 'give its path, or observe with find to list installed apps';
      throw new Refusal(
        `no program or installed app is called ${quote(name)}; ${similar ? `there is ${similar}` : cure}`,
      );
    }
    const opener = listed[0]?.opener;
    const command = [path, ...ownArgs, ...(opener?.pass(args) ?? args)];
    if (opener)
      return { app: await opener.app(), command, start: () => this.start(command, cwd, opener.isMute) };
    const app = appOfCommand(await realpath(path), command.slice(1), cwd, [
      basename(path),
      ...listed.map((entry) => entry.name),
    ]);
    return { app, command, start: () => this.start(command, cwd) };
  }

  private async start([program, ...args]: string[], cwd: string, isMute = false): Promise<Launched> {
    const env = await this.stage.env();
    // With a pipe for its output, an app would die on writing to it once we had gone.
    const child = spawn(program!, args, { cwd, env, stdio: 'ignore', detached: true });
    await once(child, 'spawn').catch((error: unknown) => {
      throw new Refusal(`${quote(program!)} could not be started: ${messageOf(error)}`);
    });
    child.unref();
    this.stage.adopt(child);
    const pid = child.pid!;
    return {
      owns: (window) => window.pid === pid || !!window.lineage?.includes(pid),
      // Exit code 0 may mean that it handed over to a process that was already running.
      failure: () =>
        !isMute && (child.exitCode || child.signalCode)
          ? `it ended with ${child.signalCode ?? `code ${child.exitCode}`} before it opened a window`
          : undefined,
      async end() {
        const deadline = performance.now() + END_MS;
        if (!signalGroup(pid, 'SIGTERM')) return;
        while (signalGroup(pid, 0) && performance.now() < deadline) await delay(10);
        signalGroup(pid, 'SIGKILL');
      },
    };
  }
}
