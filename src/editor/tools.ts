import * as vscode from 'vscode';
import type { Outcome } from '../engine/report';
import type { Caller } from '../sessions/sessions';
import { type Tool, tools } from '../tools/definitions';
import type { Feature, Service } from './service';

/** The editor does not say which chat is calling, so they all share a session. */
export const chatCaller: Caller = { key: 'chat', label: 'Copilot' };

function resultOf({ text, picture }: Outcome): vscode.LanguageModelToolResult {
  return new vscode.LanguageModelToolResult([
    new vscode.LanguageModelTextPart(text),
    ...(picture ? [vscode.LanguageModelDataPart.image(picture.png, 'image/png')] : []),
  ]);
}

const chatTool = (service: Service, tool: Tool): vscode.LanguageModelTool<unknown> => ({
  async invoke({ input }, token) {
    const cancel = new AbortController();
    if (token.isCancellationRequested) cancel.abort();
    const listening = token.onCancellationRequested(() => cancel.abort());
    const outcome = await service.call(tool, input, chatCaller, { signal: cancel.signal });
    listening.dispose();
    return resultOf(outcome);
  },
});

/** The tools stay registered while Computer Use is off, so that an agent can say how to turn it on. */
export const toolsFeature: Feature = (service) => {
  service.context.subscriptions.push(
    ...tools.map((tool) => vscode.lm.registerTool(tool.name, chatTool(service, tool))),
  );
};
