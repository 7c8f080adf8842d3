import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createMcpServer } from '../tools/mcp';
import { type StandaloneOptions, standaloneRuntime } from './standalone';

/** Serves MCP over stdio, on a driver of its own, until the client goes. */
export async function serve(options: StandaloneOptions): Promise<void> {
  const runtime = standaloneRuntime(options);
  const server = createMcpServer((tool, input, { client, signal }) =>
    runtime.pipeline.call(tool, input, { key: 'mcp', label: client }, { signal }),
  );
  await server.connect(new StdioServerTransport());
  await new Promise((resolve) => {
    process.stdin.on('close', resolve).on('end', resolve);
    process.stdout.on('error', resolve);
    process.once('SIGINT', resolve).once('SIGTERM', resolve).once('SIGHUP', resolve);
  });
  await runtime.dispose();
  await server.close();
}
