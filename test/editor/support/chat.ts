import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { publishFile, readJson } from '../../../scripts/lib/files.mjs';
import { waitFor } from '../../../scripts/lib/wait.mjs';

export interface ToolCall {
  tool: string;
  input: object;
}

/** What the model was given in its last turn. */
export interface Transcript {
  tools: { name: string; description: string; inputSchema?: object }[];
  prompt: string;
  results: { text: string; images: { mimeType: string; base64: string }[] }[];
}

/** Copilot's own agent loop, on a model that does as the test says. */
export class Chat {
  private prepared?: Promise<void>;

  constructor(
    private readonly workbench,
    private readonly mailbox: string,
  ) {}

  /**
   * Has the model make these calls in a new chat, one a turn. `meanwhile` runs once the request
   * is sent, which is the place to answer a prompt that a call raises.
   */
  async ask(calls: ToolCall[], meanwhile?: () => Promise<unknown>): Promise<Transcript> {
    await (this.prepared ??= this.prepare());
    const id = randomUUID().slice(0, 8);
    publishFile(
      join(this.mailbox, 'script.json'),
      JSON.stringify({ id, calls, request: 'Follow the script.' }),
    );
    // Chat asks for a sign-in until it has noticed the model, which this class shows.
    await this.workbench.page.locator('.chat-view-getting-started-disabled').waitFor({ state: 'attached' });
    await this.workbench.runCommand('Scripted Model: Ask');
    await meanwhile?.();
    const transcript = join(this.mailbox, `${id}.json`);
    await waitFor('the model to finish its script', () => existsSync(transcript), 55_000);
    await this.workbench.page
      .locator('.interactive-response:not(.chat-response-loading)', { hasText: `Finished ${id}` })
      .waitFor();
    return readJson(transcript);
  }

  /** The built-in Copilot starts disabled, and opening the models editor enables it. */
  private async prepare() {
    await this.workbench.runCommand('Chat: Manage Language Models');
    const modelsEditor = this.workbench.page.locator('.ai-models-management-editor');
    await modelsEditor.waitFor();
    await this.workbench.page.getByRole('button', { name: /^Close Modal Editor/ }).click();
    await modelsEditor.waitFor({ state: 'hidden' });
  }
}
