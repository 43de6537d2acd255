/** The views that the Python modules of analyzer/laboratory write, and the messages between the page and its worker. */

/** A control's key, and the text that it now holds. */
type Change = [key: string, value: string];
type Messages = Record<string, string>;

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
  /** Of a cell's two changes, that of the lower rank is made first. */
  rank: number;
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
  skill: string;
  leads: { lead: string; figure: string }[];
  notes: string[];
}

interface Standings {
  verdict: string;
  situations: string[];
  rows: { weapon: string; cells: { text: string; shade: number | null; best: boolean }[] }[];
  method: string;
}

interface View {
  address: string;
  /** Why the odds of a link may not be those that its sender saw. */
  doubt: string;
  /** What else had to change with the game's text. */
  told: string;
  forms: Forms;
  source: { title: string; text: string; cautions: string[] };
  /** The file to save. It is empty unless it was asked for. */
  toml: string;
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

interface PageData {
  runtime: Runtime;
  worker: string;
  gallery: (Labelled & { about: string })[];
  sources: string[];
  version: string;
  view: View;
}

interface Question {
  address: string;
  changes: Change[];
}

/** A message with neither `runtime` nor `question` stops the work in hand. */
interface ToWorker {
  id: number;
  runtime?: Runtime;
  archive?: Uint8Array;
  question?: Question;
}

type FromWorker = { id: number } & (
  | { kind: "ready" | "heard" | "done" }
  | { kind: "part"; json: string }
  | { kind: "progress"; share: number }
  | { kind: "failed" | "unavailable"; why: string }
);
