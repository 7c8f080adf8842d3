import assert from 'node:assert/strict';

/** The product's tools for one run of a task. It may use only names that it was given, or has been shown. */
export function ourSide(desktop, app, given) {
  const results = [];
  const call = (tool) => async (input) => {
    const known = [...given, ...results].join('\n');
    const names = (input.steps ?? []).flatMap(({ name, option, path = [] }) => [name, option, ...path]);
    for (const name of [input.find, ...names].filter(Boolean))
      assert.ok(known.includes(name), `${name} was not shown`);
    const outcome = await desktop[tool]({ window: app.window, ...input });
    results.push(outcome.text);
    side.claimed = outcome.status === 'verified';
    return outcome;
  };
  const side = {
    results,
    claimed: false,
    observe: (input = {}) => call('observe')(input),
    act: (...steps) => call('act')({ steps }),
  };
  return side;
}

/** The bare driver for one run of a task. Of each answer only the text counts, and no screenshot is asked for. */
export function bareSide(bare, window) {
  const results = [];
  const structured = [];
  let elements = [];
  async function call(name, args) {
    const { text, data } = await bare.call(name, { pid: window.pid, ...args });
    results.push(text);
    structured.push(data);
    return data;
  }
  /** A control of the last snapshot, by its role and label. */
  function token(role, label, nth = 1) {
    const found = elements.filter(
      (element) => element.role.includes(role) && (label === undefined || element.label?.includes(label)),
    );
    assert.ok(found[nth - 1], `no ${role} ${label}`);
    return { element_token: found[nth - 1].element_token };
  }
  const foreground = { window_id: window.window_id, delivery_mode: 'foreground' };
  return {
    results,
    structured,
    call,
    look: async (args = {}) =>
      ({ elements } = await call('get_window_state', {
        ...window,
        include_screenshot: false,
        timeout_ms: 10_000,
        ...args,
      })),
    windows: async () => (await call('list_windows', { on_screen_only: true })).windows ?? [],
    click: (...target) => call('click', token(...target)),
    set: (value, ...target) => call('set_value', { ...token(...target), value }),
    type: (text, args = {}) => call('type_text', { ...foreground, text, ...args }),
    press: (key, modifiers = []) => call('press_key', { ...foreground, key, modifiers }),
    token,
    top: () => elements,
  };
}
