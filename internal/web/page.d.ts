// The JSON that the page is sent. Go writes an empty list as null.

type List<T> = T[] | null;
type Dimension = "capability" | "identity" | "knowledge";
type Origin = "owner" | "turn" | "exposed" | "guest" | "unattended" | "outside";
type Verdict = "approve" | "always" | "reject" | "remove";

interface Page<T> { items: List<T>; skip: number; total: number }
interface Pulse { seq: number; holds: number; paused: boolean }
interface Actor { origin: Origin; trigger?: string; job?: string; read?: string[] }
interface Diff { file: string; diff: string }

interface Entry {
  id: string; workspace: string; file: string; line?: number; text: string; heading?: boolean;
  origin: Origin; time: string; sender: string; read: string[]; stale: boolean; untrusted: boolean; standing?: string;
}

interface Hold {
  id: string; type: "entry" | "task" | "effect" | "skill"; summary: string; origin: Origin; created: string; expires?: string;
  files?: string[]; text?: string; reasons: List<string>; unconfined?: boolean;
}
interface HoldDetail { id: string; lines: List<string>; diffs: List<Diff>; actions: List<string>; grants: List<string>; recipient?: string; contact?: string; key_host?: string; trace?: Trace }
interface Trace { id: string; status: string; summary: string; by: Actor; entries: List<Entry>; direct: List<string> }
interface Outcome { id: string; status: string; lines: string[]; error?: string }

interface Moment {
  seq: number; time: string; type: string; id?: string; by?: Actor; file?: string; summary?: string;
  effects?: object[]; undoable?: boolean; undone?: boolean; status?: string;
}
interface Moments { items: List<Moment>; older: number }

interface Host { id: string; name: string; installed: boolean; problems: List<string> }
interface Holdings { counts: Record<string, number>; items: { type: string; name: string; detail?: string }[]; untrusted: number }
interface Overview {
  mode: "balanced" | "strict" | "observe"; paused: boolean; confined: boolean; sandbox: string; weaker: string[]; switched_off?: boolean;
  holds: number; grants: number; undelivered: number; problems: string[];
  hosts: Host[]; dimensions: Partial<Record<Dimension, Holdings>>; recent: List<Moment>;
}

interface FileRow { workspace: string; name: string; dimension: Dimension; untrusted: number }
interface Copy { place: string; path: string; count: number; advice?: string }
interface Forgotten { entries?: Entry[]; matches: number; reached: Copy[]; unreached: Copy[]; error?: string }

type Permission = "read" | "write" | "hosts" | "credentials";
interface Skill {
  name: string; folder: string; status: "pinned" | "changed" | "unpinned"; hash: string; risk?: string;
  permissions: Partial<Record<Permission, string[]>>; may: string[]; wants?: string[]; hold?: string;
}
interface Finding { severity: string; title: string; file: string; line: number; excerpt: string; analysis: string; remediation: List<string> }

interface Grant { id: string; effect: string; summary: string; expired?: boolean; use?: string }
interface Contact { name: string; addresses: string[] }

interface Answers {
  login: { session: string };
  pulse: Pulse;
  overview: Overview;
  pause: object;
  resume: object;
  holds: Page<Hold>;
  hold: HoldDetail;
  decide: Outcome[];
  attempts: Moments;
  trace: Trace;
  timeline: Moments;
  diff: Diff[];
  undo: { summary: string; redo?: string };
  "restore/preview": Diff[];
  restore: { id?: string; files: string[] };
  files: List<FileRow>;
  blame: Page<Entry>;
  search: Page<Entry>;
  trust: Entry[];
  forget: Forgotten;
  skills: Skill[];
  "skill/findings": List<Finding>;
  "skill/pin": Skill;
  "skill/allow": Skill;
  "skill/revoke": Skill;
  grants: List<Grant>;
  "grant/add": Grant;
  "grant/revoke": object;
  contacts: Contact[];
  "contact/add": Contact;
  "contact/remove": object;
}

interface View<Data> {
  title: string;
  load(): Promise<Data>;
  draw(data: Data): import("./page/dom.js").Child;
  /** Reports whether it has used the key. */
  onKey?(event: KeyboardEvent, data: Data): boolean;
}
