/** The form in which names are compared: case, spacing, mnemonics and a trailing colon or ellipsis go. */
export function nameKey(name: string): string {
  const key = name
    .normalize('NFC')
    .replace(/\([_&]\p{L}\)/gu, '')
    .replace(/[_&](?=[\p{L}\p{N}])/gu, '')
    .replace(/[\s\u200b\u200e\u200f\u2066-\u2069]+/gu, '')
    .replaceAll('’', "'")
    .toLowerCase();
  // A name that is nothing but punctuation, such as a "…" button, keeps it.
  return key.replace(/(?:\.{3}|[…:：])+$/u, '') || key;
}

export const sameName = (a: string, b: string): boolean => nameKey(a) === nameKey(b);

export const squeeze = (text: string): string => text.normalize('NFC').replace(/\s+/gu, ' ');

/** The test behind `find`: any case, any spacing. */
export const mentions = (text: string, part: string): boolean =>
  squeeze(text).toLowerCase().includes(squeeze(part).trim().toLowerCase());

const ROLE_SYNONYMS: Record<string, string> = {
  label: 'text',
  statictext: 'text',
  image: 'img',
  textfield: 'textbox',
  textarea: 'textbox',
  entry: 'textbox',
  pushbutton: 'button',
  radiobutton: 'radio',
  dropdown: 'combobox',
};

const ROLE_KINDS: Record<string, string[]> = {
  textbox: ['searchbox'],
  menuitem: ['menuitemcheckbox', 'menuitemradio'],
  cell: ['gridcell'],
  table: ['grid', 'treegrid'],
  dialog: ['alertdialog'],
};

export function hasRole(actual: string, wanted: string): boolean {
  const word = wanted.toLowerCase().replace(/[\s_-]/g, '');
  const role = Object.hasOwn(ROLE_SYNONYMS, word) ? ROLE_SYNONYMS[word]! : word;
  return actual === role || (Object.hasOwn(ROLE_KINDS, role) && ROLE_KINDS[role]!.includes(actual));
}
