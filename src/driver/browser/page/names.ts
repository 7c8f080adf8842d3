import { childrenOf, isField, isInline, isRendered, labelsOf, referredBy, subjectOf } from './dom';
import { FIELDS, PRESSABLE } from './roles';

const CONTROLS = 'input, select, textarea, button, a[href]';
const MAX_CAPTION = 60;

export const collapse = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** What a node reads as. A field's content is never part of it. */
function spoken(node: Node, isRoot = false): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || isField(node) || node instanceof HTMLSelectElement) return '';
  const style = getComputedStyle(node);
  if (!isRoot) {
    if (node.ariaHidden === 'true' || style.visibility !== 'visible') return '';
    if (node instanceof SVGTitleElement) return node.textContent;
    // A nested list is the item's children, not its name.
    if (!isRendered(node, style) || node.matches('[role=group], [role=menu], [role=listbox]')) return '';
  }
  const own = node.getAttribute('aria-label') ?? node.getAttribute('alt');
  if (own) return ` ${own} `;
  if (isRoot && !isRendered(node, style)) return node.textContent;
  const text = [...childrenOf(node)].map((child) => spoken(child)).join('');
  return isInline(style) && node.localName !== 'br' ? text : ` ${text} `;
}

export const textOf = (...elements: Node[]): string =>
  collapse(elements.map((element) => spoken(element, true)).join(' '));

function nativeName(element: Element): string | null | undefined {
  if (element instanceof HTMLOptionElement) return element.label;
  if (element instanceof HTMLInputElement && ['button', 'submit', 'reset'].includes(element.type))
    return element.value || { submit: 'Submit', reset: 'Reset' }[element.type];
  const tag = { fieldset: 'legend', table: 'caption', svg: 'title' }[element.localName];
  return tag ? element.querySelector(`:scope > ${tag}`)?.textContent : element.getAttribute('alt');
}

/** The text beside a field that has no label: before it, or after a checkbox. */
function caption(element: Element, role: string): string {
  const side = PRESSABLE.has(role) ? 'nextSibling' : 'previousSibling';
  const from = element.parentElement?.childElementCount === 1 ? [element, element.parentElement] : [element];
  for (const start of from) {
    for (let node: Node | null = start[side]; node; node = node[side]) {
      if (node instanceof Element && (node.matches(CONTROLS) || node.querySelector(CONTROLS))) return '';
      const text = collapse(spoken(node));
      if (text) return text.length <= MAX_CAPTION ? text : '';
    }
  }
  return '';
}

export function nameOf(element: Element, role: string): string {
  const subject = subjectOf(element);
  const isNative = isField(subject) || subject instanceof HTMLSelectElement;
  return collapse(
    textOf(...referredBy(subject, 'aria-labelledby')) ||
      subject.getAttribute('aria-label')?.trim() ||
      textOf(...labelsOf(subject)) ||
      nativeName(subject) ||
      (PRESSABLE.has(role) && textOf(element)) ||
      subject.getAttribute('title') ||
      subject.getAttribute('placeholder') ||
      subject.getAttribute('aria-placeholder') ||
      (isNative || FIELDS.has(role) ? caption(element, role) : '') ||
      (PRESSABLE.has(role) && !isNative ? element.textContent : ''),
  );
}
