import { createBirpc } from 'birpc';
import { within } from '../../engine/abort';
import { type Backend, type ChildRpc, type Parent, replyFor } from '../protocol';

/** Answers the supervisor until it goes. The backend is made for the first call. */
export function serve(create: (parent: Parent) => Promise<Backend>): void {
  let backend: Promise<Backend> | undefined;

  const parent = createBirpc<Parent, ChildRpc>(
    {
      async invoke(method, args) {
        try {
          backend ??= create({ holding: (held) => parent.holding(held) });
          const methods = (await backend) as unknown as Record<string, (...args: unknown[]) => unknown>;
          return { value: await methods[method]!(...args) };
        } catch (error) {
          return replyFor(error);
        }
      },
    },
    {
      post: (message: object) => process.connected && process.send!(message),
      on: (listener) => process.on('message', listener),
      timeout: -1,
    },
  );

  function leave(): void {
    const tidy = async () => {
      await (await backend)?.halt();
      await (await backend)?.dispose();
    };
    // Native threads can keep an ordinary exit waiting.
    const exit = () => void process.kill(process.pid, 'SIGKILL');
    within(2_000, tidy(), () => {}).then(exit, exit);
  }

  process.on('disconnect', leave).on('SIGTERM', leave).on('SIGINT', leave);
}
