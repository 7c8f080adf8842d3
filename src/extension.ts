import type * as vscode from 'vscode';
import { prompter } from './editor/prompter';
import { type Feature, Service } from './editor/service';
import { toolsFeature } from './editor/tools';

// prettier-ignore
const features: Feature[] = [
  toolsFeature,
];

let service: Service | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  service = new Service(context, prompter);
  for (const feature of features) feature(service);
  await service.sync();
}

export async function deactivate(): Promise<void> {
  await service?.dispose();
}
