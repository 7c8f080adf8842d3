import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

const CALL_MS = 60_000;

/** The Cua driver with nothing of ours around it. */
export async function startBare(env) {
  const child = fork(join(__dirname, 'bare-process.ts'), {
    env,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  async function call(name, args = {}) {
    child.send({ name, args });
    const [{ content, structuredContent }] = await once(child, 'message', {
      signal: AbortSignal.timeout(CALL_MS),
    });
    return { text: content.map(({ text }) => text ?? '').join(''), data: structuredContent ?? {} };
  }
  await call('list_windows');
  return {
    pid: child.pid,
    call,
    /** The arguments that name an app's window. Both sides are told which window to work in. */
    async windowOf(app) {
      const pid = Number(app.window.slice('pid:'.length));
      const { windows } = (await call('list_windows', { pid, on_screen_only: true })).data;
      return { pid, window_id: windows[0].window_id };
    },
    stop: () => child.kill('SIGKILL'),
  };
}
