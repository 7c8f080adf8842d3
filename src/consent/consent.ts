import type { App } from '../engine/model';
import { Notifier } from '../engine/notifier';
import type { Gate, Level } from '../engine/ports';
import type { Caller, GateKeeper } from '../sessions/sessions';
import { type Grant, LastingGrants } from './grants';
import type { Host, Sensitivity } from './protected';
import { SessionGate } from './session-gate';
import type { Store } from './store';

/** `session` and `always` grant every level; `background` grants control and `view` viewing, for the session. */
export type Choice = 'session' | 'always' | 'background' | 'view' | 'block';

export interface AccessQuestion {
  caller: Caller;
  app: App;
  needs: Level;
  /** The command line to be run, if this is a launch. */
  command?: string[];
  /** Input cannot reach the user's own pointer and keyboard. */
  isolated: boolean;
  sensitivity?: Sensitivity;
  choices: Choice[];
}

export interface Prompter {
  /** Undefined is a denial. */
  access(question: AccessQuestion): Promise<Choice | undefined>;
  /** For files outside the workspace. */
  upload(question: { caller: Caller; app: App; files: string[] }): Promise<boolean>;
}

export interface ConsentOptions {
  store: Store;
  prompter: Prompter;
  host: Host;
  /** The workspace's folders. */
  folders(): string[];
  /** Whether launched apps open on a private desktop. */
  isolated(): boolean;
}

/** Consent that the user gives by answering prompts. */
export class Consent implements GateKeeper {
  readonly changed = new Notifier();
  readonly lasting: LastingGrants;
  private readonly gates = new Set<SessionGate>();

  constructor(readonly options: ConsentOptions) {
    this.lasting = new LastingGrants(options.store);
  }

  open(caller: Caller): Gate {
    const gate = new SessionGate(this, caller);
    this.gates.add(gate);
    return gate;
  }

  close(gate: Gate): void {
    (gate as SessionGate).close();
    this.gates.delete(gate as SessionGate);
    this.changed.fire();
  }

  /** Every grant, block and denial in force. `caller` is set on those that end with its session. */
  list(): (Grant & { lasting: boolean; caller?: Caller })[] {
    return [
      ...this.lasting.all.map((grant) => ({ ...grant, lasting: true })),
      ...[...this.gates].flatMap((gate) =>
        gate.list().map((grant) => ({ ...grant, lasting: false, caller: gate.caller })),
      ),
    ];
  }

  /** Grants an app to one caller, for its session. */
  share(gate: Gate, app: App): void {
    (gate as SessionGate).grant(app, 'foreground');
  }

  /** Ends an app's grants, and lifts its blocks and denials. Whoever was using it is refused for their session. */
  async revoke(appId: string): Promise<void> {
    for (const gate of this.gates) gate.revoke(appId);
    if (this.lasting.get(appId)) await this.lasting.put(appId);
    this.changed.fire();
  }
}
