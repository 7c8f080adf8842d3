import { realpath } from 'node:fs/promises';
import { FileSystemError, FileType, Uri, workspace } from 'vscode';
import type { FileSystem } from '../skills/file-system';

/** The Skill installer's port on the editor's file system, which also reaches a remote workspace. */
export const workspaceFiles: FileSystem<Uri> = {
  join: (base, ...names) => Uri.joinPath(base, ...names),
  describe: (uri) => (uri.authority ? uri.path : uri.fsPath),
  async stat(uri) {
    try {
      const { type } = await workspace.fs.stat(uri);
      const kind = type & FileType.Directory ? 'directory' : type & FileType.File ? 'file' : 'other';
      return { kind, isSymlink: !!(type & FileType.SymbolicLink) };
    } catch (error) {
      if (error instanceof FileSystemError && /^(FileNotFound|FileNotADirectory)$/.test(error.code)) return;
      throw error;
    }
  },
  readDirectory: async (uri) => (await workspace.fs.readDirectory(uri)).map(([name]) => name),
  readFile: async (uri) => workspace.fs.readFile(uri),
  writeFile: async (uri, bytes) => workspace.fs.writeFile(uri, bytes),
  createDirectory: async (uri) => workspace.fs.createDirectory(uri),
  rename: async (from, to) => workspace.fs.rename(from, to),
  delete: async (uri) => workspace.fs.delete(uri, { recursive: true, useTrash: false }),
  realpath: async (uri) => (uri.scheme === 'file' ? realpath(uri.fsPath) : undefined),
};
