/** The views that the Python modules of analyzer/laboratory write, and the messages between the page and its worker. */

/** A control's key, and the text that it now holds. */
type Change = [key: string, value: string];

interface Message {
  text: string;
  /** The line of the game's text that it is about. */
  line: number | null;
}

type Messages = Record<string, Message[]>;

interface Control {
  key: string;
  label: string;
  value: string;
  about: string;
  takes: string;
  main: boolean;
  compact: boolean;
  widget: "number" | "flag" | "menu" | "choice" | "names" | "text";
  /** What a value such as `auto` comes to. */
  inForce?: string;
  options?: string[];
  meanings?: Labelled[];
  takesTable?: boolean;
  glossary?: [word: string, meaning: string][];
  hints?: string[];
  names?: string[];
  placeholder?: string;
  low?: number;
  high?: number;
  step?: number;
  origin?: string;
}

interface Member {
  key: string;
  count: Control;
  text: string;
  controls: Control[];
}

interface SideForm {
  key: string;
  text: string;
  picked: string;
  members: Member[];
  controls: Control[];
}

interface Item {
  key: string;
  name: string;
  summary: string;
  edited: boolean;
  added: boolean;
  controls: Control[];
}

interface GearForm {
  key: string;
  title: string;
  noun: string;
  items: Item[];
}

interface Labelled {
  value: string;
  label: string;
}

interface OptionGroup {
  label: string;
  options: (Labelled & { useful?: boolean })[];
}

interface AxisForm {
  key: string;
  path: string;
  values: string;
  auto: string;
}

interface Forms {
  game: string;
  games: Labelled[];
  roster: string[];
  recruits: Labelled[];
  sides: SideForm[];
  gear: GearForm[];
  rules: { key: string; title: string; controls: Control[] }[];
  effort: Control[];
  origins: string;
  edits: { key: string; text: string }[];
  pinned: boolean;
  heatmap: { axes: AxisForm[]; paths: OptionGroup[]; show: string; columns: OptionGroup[] };
}

interface Line {
  name: string;
  span: string;
  label: string;
  /** The exact figure if there is one, and otherwise the estimate. */
  figure: string;
  estimate: string;
  interval: string;
  before: string;
  change: string;
}

interface Bar {
  label: string;
  a: number;
  b: number;
  total: string;
  told: string;
}

/** A's victory, B's, and undecided. */
type Shares = [a: number, b: number, undecided: number];

interface Odds {
  verdict: string;
  names: [a: string, b: string];
  prices: [a: string, b: string];
  members: { side: string; name: string; falls: string; knockouts: string }[];
  shares: Shares;
  exact: boolean;
  method: string;
  lines: Line[];
  before: { told: string; shares: Shares } | null;
  notes: string[];
  dice: string;
  basis: string;
  houseRules: string[];
  rounds: { verdict: string; bars: Bar[] };
}

interface Axis {
  key: string;
  label: string;
  values: string[];
  /** The place of the matchup's own value, or -1. */
  here: number;
}

interface Cell {
  text: string;
  told: string;
  shade: number | null;
}

type Scale = "a" | "b" | "amount";

interface Heatmap {
  title: string;
  sides: string;
  x: Axis;
  y: Axis;
  scale: Scale;
  ends: [low: string, high: string];
  /** Those that are ready. x changes slowest. */
  cells: Cell[];
  whole: boolean;
  method: string;
  basis: string;
  notes: string[];
  csv: string;
}

interface Feel {
  who: string;
  figures: { name: string; label: string; figure: string }[];
  leads: number[];
  stats: { stat: string; label: string; scores: string[] }[];
  notes: string[];
}

interface Standings {
  verdict: string;
  situations: string[];
  rows: { weapon: string; cells: { text: string; shade: number | null; best: boolean }[] }[];
  method: string;
}

interface Table {
  caption: string;
  heads: string[];
  rows: string[][];
  open: boolean;
}

/** A value, and its place on a chart's scale from 0 to 1. */
interface Mark {
  at: number | null;
  text: string;
}

interface ChartRow {
  name: string;
  detail: string;
  verdict: string;
  isAFault: boolean;
  why: string;
  marks: Mark[];
}

interface Chart {
  caption: string;
  keys: string[];
  ends: [low: string, high: string];
  line: Mark;
  rows: ChartRow[];
}

/** Changes to the text that an answer proposes, those that undo them, and the subject that the game then has. */
interface Proposal {
  apply: unknown[];
  undo: unknown[];
  leadsTo: string;
}

/** As in requests.py. */
type Requested = "choices" | "armoury" | "fit" | "warband" | "warband-fit";

interface Answer {
  /** What it was worked out for: where the game came from, and which version of it this was. */
  opened: string;
  subject: string;
  verdict: string;
  warnings: string[];
  charts: Chart[];
  tables: Table[];
  notes: string[];
  proposal?: Proposal;
}

interface View extends Partial<Record<Requested, Answer>> {
  address: string;
  /** Why the odds of a link may not be those that its sender saw. */
  doubt: string;
  forms: Forms;
  /** `file` is the text to save, under a `heading` that gives the command for these odds. */
  source: { opened: string; title: string; text: string; cautions: string[]; heading: string; file: string };
  /** The answers that can be asked for, each with the subject that it would be for. */
  offers: Partial<Record<Requested, string>>;
  /** What is wrong with the state, by the key of its control. */
  problems: Messages;
  /** Why some changes were not made. */
  refused: Messages;
  odds: Odds;
  story: { lines: string[]; next: string };
  feel: Feel | null;
  map: Heatmap | null;
  standings: Standings | null;
}

interface Runtime {
  core: string;
  wheels: string;
  hashes: Record<string, string>;
}

/** By address, every file that Pyodide needs. */
type Files = Map<string, ArrayBuffer>;

interface PageData {
  runtime: Runtime;
  worker: string;
  gallery: (Labelled & { about: string })[];
  sources: string[];
  version: string;
  view: View;
}

/** As in session.py. */
interface Question {
  address: string;
  changes: Change[];
  has_draft: boolean;
  forms_only: boolean;
  requested: string;
}

/** A message with neither `runtime` nor `question` stops the work in hand. */
interface ToWorker {
  id: number;
  runtime?: Runtime;
  archive?: Uint8Array;
  /** The runtime's files, if an earlier worker has fetched them. */
  files?: Files;
  question?: Question;
}

type FromWorker = { id: number } & (
  | { kind: "heard" | "done" }
  | { kind: "ready"; files: Files }
  | { kind: "part"; json: string }
  | { kind: "progress"; share: number }
  | { kind: "failed" | "crashed" | "unavailable"; why: string }
);
