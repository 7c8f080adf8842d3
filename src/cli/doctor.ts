import { examine } from '../doctor/examine';
import { isHealthy, report } from '../doctor/report';
import type { Tool } from '../tools/definitions';
import { standaloneRuntime } from './standalone';

export interface DoctorOptions {
  selfTest?: boolean;
  privateDesktop?: boolean;
}

/** Returns the exit code. */
export async function doctor({ selfTest, privateDesktop }: DoctorOptions): Promise<number> {
  const runtime = standaloneRuntime({ allow: [], allowLaunched: true, privateDesktop });
  const call = (tool: Tool, input: object) =>
    runtime.pipeline.call(tool, input, { key: 'self-test', label: 'Self-test' });
  if (selfTest)
    console.error('Testing in a text editor. Leave the pointer and keyboard alone for a moment.\n');
  try {
    const findings = await examine({
      host: `Node ${process.version}`,
      dist: __dirname,
      driver: runtime.driver,
      call: selfTest ? call : undefined,
    });
    console.log(report(findings));
    return isHealthy(findings) ? 0 : 1;
  } finally {
    await runtime.dispose();
  }
}
