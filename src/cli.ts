#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../package.json';
import { messageOf } from './engine/errors';

const BAD_INPUT = 2;

const program = new Command('computer-use')
  .description(description)
  .version(version)
  .showHelpAfterError()
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : BAD_INPUT));

program
  .command('mcp')
  .description('serve the three tools over stdio')
  .requiredOption(
    '--allow <app...>',
    "use a driver of its own, and grant these in full: an app's name, an origin, or *",
  )
  .option('--private-desktop', 'run apps on a desktop of their own (Linux)')
  .action(async (options: { allow: string[]; privateDesktop?: boolean }) =>
    (await import('./cli/serve')).serve(options),
  );

program.parseAsync().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = BAD_INPUT;
});
