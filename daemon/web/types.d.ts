// What the page reads of the API's JSON. proto/ has the rest. What is unknown is left out.

interface Place {
  function?: string;
  name?: string;
  file?: string;
  line?: number;
}

interface Frame extends Place {
  module?: string;
  address?: string;
  unresolved?: string;
  uncertain?: boolean;
  inlined?: Place[];
}

interface Verdict {
  role: "handler" | "runtime" | "helper" | "unknown" | "culprit" | "own";
}

interface Crash {
  format?: string;
  program?: string;
  host?: string;
  pid?: number;
  rank?: number;
  signal?: string;
  exception?: string;
  assertion?: string;
  message?: string;
  frames?: Frame[];
  other_stacks?: { label?: string; frames: Frame[] }[];
  head_missing?: boolean;
  tail_missing?: boolean;
  warnings?: string[];
  text?: string;
}

interface Totals {
  count: number;
  first_seen: string;
  last_seen: string;
}

interface Share extends Totals {
  name?: string;
}

interface Trend {
  start: string;
  hours: number;
  counts: number[];
}

/** What a group and a looked-up crash have in common. */
interface Bug {
  group: string;
  signature: string;
  kind?: string;
  signal?: string;
  fault?: string;
  culprit: Place;
  provisional?: boolean;
}

interface Group extends Bug, Totals {
  status: string;
  fixed_in?: string;
  link?: string;
  trend?: Trend;
  growth?: number;
  secondary?: boolean;
}

/** As much of a group as names it in a question. */
type Named = Omit<Bug, "culprit"> & { culprit?: Place; status: string; count: number };

interface Fate {
  group: string;
  signature: string;
  count: number;
  ranks?: string;
  time?: string;
  order?: number;
}

interface JobVerdict {
  job?: string;
  reason: string;
  cause?: Crash & { verdicts?: Verdict[] };
  alike?: Fate;
  others?: Fate[];
  secondary?: Fate[];
  evidence?: string[];
  known?: { status: string; other_jobs: number };
  placings?: { host?: string; ranks?: string; order?: number }[];
}

interface GroupList {
  groups: Group[];
  group_count: number;
  crash_count: number;
}

interface Similar {
  group: string;
  signature: string;
  score: number;
  shared?: string[];
  status: string;
  count?: number;
}

interface Variant extends Totals {
  variant: string;
  culprit?: Place;
  callers?: string[];
}

interface HistoryEntry {
  id: number;
  time: string;
  who?: string;
  action: string;
  group: string;
  other?: string;
  text?: string;
}

interface GroupDetail extends Group {
  sample: Crash;
  verdicts?: Verdict[];
  source_links?: string[];
  other_verdicts?: Verdict[][];
  source?: { file: string; first_line: number; lines: string[]; modified?: boolean };
  hosts?: Share[];
  projects?: Share[];
  releases?: Share[];
  jobs?: Share[];
  tags?: Share[];
  similar?: Similar[];
  variant_count?: number;
  variants?: Variant[];
  former_id?: string;
  successors?: { group: string; signature: string; count: number }[];
  history?: HistoryEntry[];
}

interface MatchedCrash extends Crash, Bug {
  new: boolean;
  repeat: boolean;
  verdicts?: Verdict[];
  status?: string;
  count?: number;
  last_seen?: string;
  similar?: Similar[];
}

/** The last line of an upload's answer. */
interface Done {
  done: true;
  crashes: number;
  unanswered?: number;
  signals_without_trace?: number;
  warnings?: string[];
}

interface TriageRequest {
  action: string;
  groups?: string[];
  entries?: number[];
  text?: string;
  variants?: string[];
}

/** A key, what it does in words, and the deed. */
type Shortcut = [key: string, meaning: string, act: () => unknown];

interface Page {
  title: string;
  element: HTMLElement;
  shortcuts?: Shortcut[];
  /** Called once the element is in the document. */
  shown?: () => void;
  /** Takes what is pasted outside any field, which would otherwise be a trace. */
  pasted?: (text: string) => void;
  dropped?: (files: File[]) => void;
}

type Child = Node | string | number | false | null | undefined | Child[];
