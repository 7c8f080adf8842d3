import { EditorLink } from '../attach/link';
import { serveStdio } from './stdio';

/** Serves MCP by passing each call to the editor. */
export async function relay(): Promise<void> {
  const probe = new EditorLink('computer-use');
  await probe.connect();
  await probe.close();
  // The editor shows the client's own name, which is known only once it has called.
  let link: EditorLink | undefined;
  await serveStdio(
    (tool, input, { client, signal }) => (link ??= new EditorLink(client)).call(tool, input, { signal }),
    async () => link?.close(),
  );
}
