/** A failure whose message names the cause and the cure, so a stack trace would only be noise. */
export class ScriptError extends Error {}

export async function main(job) {
  try {
    await job();
  } catch (error) {
    console.error(error instanceof ScriptError ? error.message : error);
    process.exitCode = 1;
  }
}
