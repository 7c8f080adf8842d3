/** The Skill could not be installed. The message is for the user, and says what to do. */
export class SkillError extends Error {}

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
