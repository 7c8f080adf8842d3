/** In a call's `_meta`, names the command-line session that it belongs to. The default one's name is empty. */
export const CLI_SESSION = 'computer-use/cli-session';
