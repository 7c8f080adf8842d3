import { type StandaloneOptions, standaloneRuntime } from './standalone';
import { serveStdio } from './stdio';

/** Serves MCP on a driver of its own. */
export function serve(options: StandaloneOptions): Promise<void> {
  const runtime = standaloneRuntime(options);
  return serveStdio(
    (tool, input, { client, signal }) =>
      runtime.pipeline.call(tool, input, { key: 'mcp', label: client }, { signal }),
    () => runtime.dispose(),
  );
}
