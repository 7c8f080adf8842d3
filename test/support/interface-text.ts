import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const source = join(__dirname, '..', '..', 'src');

/** Every message that the source passes to `l10n.t`. */
export function interfaceMessages(): string[] {
  const messages = new Set<string>();
  for (const path of readdirSync(source, { recursive: true, encoding: 'utf8' }).sort()) {
    const code = path.endsWith('.ts') ? readFileSync(join(source, path), 'utf8') : '';
    if (!code.includes('l10n')) continue;
    const file = ts.createSourceFile(path, code, ts.ScriptTarget.Latest);
    const visit = (node: ts.Node) => {
      if (ts.isCallExpression(node) && /(^|\.)l10n\.t$/.test(node.expression.getText(file))) {
        const [message] = node.arguments;
        assert.ok(ts.isStringLiteralLike(message), `${path}: l10n.t needs a literal, to be translated`);
        messages.add(message.text);
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  return [...messages];
}
