import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import type { YAMLError } from 'yaml';
import type { z } from 'zod';
import { messageOf } from '../engine/errors';
import { Refs } from '../engine/refs';
import { mapText, parseTemplate, type Path } from '../engine/template';
import { coerce, describeIssue, jsonSchemaOf, spelling } from '../tools/input';
import { checkSize, type Flow, FLOW_VERSION, FlowError, flowFile, type Problem } from './flow';

const MAX_PROBLEMS = 20;
const QUOTE_IT = 'put quotes round a text that holds ":", "#", "{" or "[", or starts with a symbol';
const YAML_CURES: Partial<Record<YAMLError['code'], string>> = {
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: `check the indentation, and ${QUOTE_IT}`,
  UNEXPECTED_TOKEN: `check the indentation, and ${QUOTE_IT}`,
  TAG_RESOLVE_FAILED: QUOTE_IT,
  BAD_DQ_ESCAPE: 'use single quotes round a text that holds a backslash',
  TAB_AS_INDENT: 'indent with spaces',
};

/** Reads a flow file's bytes, or throws a FlowError with all that is wrong in it. */
export function parseFlow(file: string, content: Uint8Array): Flow {
  const refuse = (problems: Problem[]) =>
    new FlowError(file, problems.sort((a, b) => a.line - b.line).slice(0, MAX_PROBLEMS));
  checkSize(file, content.length);
  const source = new Source(file, content);

  const data = coerce(source.data, jsonSchemaOf(flowFile));
  if (typeof data !== 'object' || data === null || Array.isArray(data))
    throw refuse([{ line: 1, message: 'a flow needs version, name and steps' }]);
  if ('version' in data && Number(data.version) > FLOW_VERSION) {
    const message = `version ${Number(data.version)} is newer than this Computer Use reads (${FLOW_VERSION}); update it`;
    throw refuse([{ line: source.lineOf(['version']), message }]);
  }
  const parsed = flowFile.safeParse(data);
  if (!parsed.success) throw refuse(parsed.error.issues.slice(0, MAX_PROBLEMS).map(source.locate));

  const { name, window, steps } = parsed.data;
  const problems: Problem[] = [];
  const variables = new Map<string, number>();
  mapText({ window, steps }, (text, path) => {
    try {
      if (path.at(-1) === 'ref' || (path.at(-1) === 'within' && Refs.resembles(text)))
        throw new Error('a ref does not outlast its run; name the control by role and name');
      for (const piece of parseTemplate(text)) {
        if (typeof piece !== 'string' && !variables.has(piece.variable))
          variables.set(piece.variable, source.lineOf(path));
      }
    } catch (error) {
      problems.push(source.locate({ code: 'custom', path, message: messageOf(error) }));
    }
    return text;
  });
  if (steps[0]!.do !== 'launch' && (steps[0]!.window ?? window) === undefined) {
    problems.push({ line: source.lineOf(['steps', 0]), message: 'give window, or start with a launch step' });
  }
  if (problems.length > 0) throw refuse(problems);
  const lines = steps.map((_, at) => source.lineOf(['steps', at]));
  return { file, name, nameLine: source.lineOf(['name']), window, steps, lines, variables };
}

/** Well-formed YAML, and where its parts are. */
class Source {
  readonly data: unknown;
  private readonly counter = new LineCounter();
  private readonly document: Document;

  constructor(file: string, content: Uint8Array) {
    const refuse = (offset: number, message: string) =>
      new FlowError(file, [{ line: this.lineAt(offset), message }]);
    let text: string;
    try {
      text = new TextDecoder('utf-8', { fatal: true }).decode(content);
    } catch {
      throw refuse(0, 'the file is not UTF-8; save it in that encoding');
    }
    // In this schema every scalar is a string, so 007 keeps its zeros. `coerce` makes numbers where they are wanted.
    this.document = parseDocument(text.replace(/\r\n?/g, '\n'), {
      schema: 'failsafe',
      customTags: [],
      merge: true,
      lineCounter: this.counter,
      prettyErrors: false,
      logLevel: 'error',
    });
    const mistaken = this.document.warnings.filter(({ message }) => /^Unresolved tag: !/.test(message));
    // One slip makes the parser stumble on all that follows.
    const [error] = [...this.document.errors, ...mistaken];
    if (error?.code === 'MULTIPLE_DOCS')
      throw refuse(error.pos[0], 'a file holds one flow; move this to another');
    if (error) throw refuse(error.pos[0], [error.message, YAML_CURES[error.code]].filter(Boolean).join('; '));
    visit(this.document, {
      Scalar: (_, { range, comment }) => {
        if (range && range[0] === range[1] && comment)
          throw refuse(range[0], `this value is empty, as "#" starts a comment; ${QUOTE_IT}`);
      },
      Alias: (_, alias) => {
        if (!alias.resolve(this.document))
          throw refuse(alias.range![0], `"*" refers to an anchor, and there is none; ${QUOTE_IT}`);
      },
    });
    try {
      this.data = this.document.toJS({ maxAliasCount: 1_000 });
    } catch (error) {
      throw refuse(0, messageOf(error));
    }
  }

  locate = (issue: z.core.$ZodIssue): Problem => {
    const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])];
    const [, step, ...inside] = issue.path;
    const message =
      typeof step === 'number'
        ? `step ${step + 1}: ${describeIssue({ ...issue, path: inside })}`
        : describeIssue(issue);
    return { line: this.lineOf(path as Path), message: message.replace(/(?<=^|^step \d+: )input: /, '') };
  };

  /** The line of what a path leads to, or of as much of the path as there is. */
  lineOf(path: Path): number {
    let node: unknown = this.document.contents;
    let offset = this.document.contents?.range?.[0] ?? 0;
    for (const part of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      // A single item may stand for a list of one.
      if (part === 0 && !isSeq(node)) continue;
      const pair = isMap(node)
        ? node.items.find(
            ({ key }) => isScalar(key) && spelling(String(key.value)) === spelling(String(part)),
          )
        : undefined;
      node = isSeq(node) ? node.items[Number(part)] : pair?.value;
      const start = pair?.key ?? node;
      if (!isNode(start)) break;
      offset = start.range![0];
    }
    return this.lineAt(offset);
  }

  private lineAt(offset: number): number {
    return Math.max(this.counter.linePos(offset).line, 1);
  }
}
