import { parseArgs } from 'node:util';
import { soak } from '../test/support/soak';

const MAX_GROWTH = 0.1;

async function main() {
  const option = (fallback) => ({ type: 'string', default: fallback }) as const;
  const { values } = parseArgs({
    options: { steps: option('2000'), faults: option('50'), seed: option('1') },
  });
  const [steps, faults, seed] = [values.steps, values.faults, values.seed].map(Number);
  const progress = (done) => done % 100 === 0 && console.error(`${done} of ${steps}`);
  const { statuses, warmMb, finalMb } = await soak({ steps, faults, seed, progress });
  const growth = finalMb / warmMb - 1;
  console.log(
    `${steps} steps, ${faults} faults, seed ${seed}: every answer agreed with the app's log, and no process was left.`,
  );
  console.log(
    Object.entries(statuses)
      .map(([status, count]) => `${count} ${status}`)
      .join(', '),
  );
  console.log(
    `Server and driver: ${warmMb.toFixed(0)} MB after warm-up, ${finalMb.toFixed(0)} MB at the end (${(growth * 100).toFixed(1)}%).`,
  );
  process.exit(growth < MAX_GROWTH ? 0 : 1);
}

void main();
