#!/usr/bin/env node
import { Command } from 'commander';
import { description, version } from '../package.json';
import type { RunOptions } from './cli/run';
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

program
  .command('run')
  .description('replay flows, with no editor and no model')
  .argument('[flow...]', '*.flow.yaml files, or folders to search for them')
  .option(
    '--allow <app...>',
    "let flows also operate what they did not launch: an app's name, an origin, or *",
  )
  .option('--junit <file>', 'write a JUnit report')
  .option(
    '--traces <folder>',
    'where the trace of each failure goes (default: flow-traces, beside the report)',
  )
  .option('--shard <i/n>', 'run only the i-th of n shares of the flows')
  .option('--private-desktop', 'run apps on a desktop of their own (Linux)')
  .action(async (paths: string[], options: RunOptions) => {
    process.exitCode = await (await import('./cli/run')).run(paths, options);
  });

program.parseAsync().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = BAD_INPUT;
});
