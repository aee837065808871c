// What passes between the proxy and the script. personalizer/page/fold.py writes what is served, and
// personalizer/learning/reports.py reads the reports.

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.hash" {
  const hash: string;
  export default hash;
}

interface Document {
  readonly prerendering?: boolean;
}

interface Fold {
  key: string;
  label: string;
}

interface Rise {
  key: string;
  /** The key of the block that it goes in front of. */
  before: string;
  label: string;
  /** The id that a jump link leads to. */
  anchor: string;
}

interface Plan {
  folds: Fold[];
  rises: Rise[];
  /** Whether the dock's frame has anything for the row. */
  offers?: boolean;
}

/** A plan in force. Its lists say how things stand on the real page, and are empty once it has been reverted. */
interface Edits {
  /** Undoes every edit, and removes every attribute of ours. */
  revert(): void;
  /** Aborted when the plan is reverted, or another is applied. */
  signal: AbortSignal;
  /** Resolves when every edit has been made or refused. */
  settled: Promise<void>;
  /** Those that are closed. */
  folds(): Fold[];
  moves(): Rise[];
  jumps(): Rise[];
  /** These two carry out what the visitor has chosen for a block, even in plain view. Null takes its edit away. */
  setFold(key: string, fold: Fold | null): void;
  setRise(key: string, rise: Rise | null): void;
}

/** `parent` is a place in the list of blocks, or -1. */
type ListedBlock = [key: string, parent: number, estimatedHeight: number];

/** A page with edits gets a `Plan` in the same object. */
interface Served {
  /** The origin that takes reports. */
  to: string;
  /** Whether the request could as well have been a frame's. */
  maybeFrame?: boolean;
  /** Without a ticket, nothing of the page is reported. */
  ticket?: string;
  url?: string;
  /** Whether the proxy counted a visit when it served the page. */
  counted?: boolean;
  phone?: boolean;
  /** The measures that are switched off. */
  off?: Measure[];
  blocks?: ListedBlock[];
  /** How many characters of text the proxy read. */
  chars?: number;
  /** The row's offers, which only the dock's frame can read. */
  sealed?: string;
  /** Whether it was sent on before it could be read. */
  needsSnapshot?: boolean;
  /** Set if the tap that led here is to end elsewhere than at the top. */
  landing?: Landing;
}

/** One of these is set. personalizer/learning/landings.py writes it. */
interface Landing {
  /** The address of the link to follow. */
  follow?: string;
  /** Of a block. */
  key?: string;
  paragraph?: Paragraph;
  /** To mark. Each is found in its block by its link, or else by its first words. */
  items?: [key: string, href: string, opening: string][];
}

/** `nth` counts the earlier paragraphs with the same mark, and `share` is how much of the text lies before it. */
interface Paragraph {
  mark: number;
  nth: number;
  share: number;
}

/** Where a block is, by the numbers of a snapshot's elements. `target` is the one to fold. */
interface Place {
  key: string;
  first: number;
  last: number;
  target?: number;
  isAnchor?: boolean;
}

/** docs/reference/sensor.md defines each. */
type Measure =
  | `${"visibility" | "mouse_over" | "mouse_same_y"}_${"count" | "seconds"}`
  | `${"horizontal" | "vertical" | "random"}_movement`
  | `${"move" | "contact"}_in_fragment`
  | "contact_same_y"
  | "select"
  | "cut_copy"
  | "zoom"
  | `${"visible_before" | "visible_after" | "skipped_while"}_swipe`
  | `orientation_${"landscape" | "portrait"}`
  | `${"active" | "passive"}_seconds`
  | "scroll_pixels"
  | "wheel"
  | "clicks"
  | "keys";

type Totals = Partial<Record<Measure, number>>;

type Reached = "link" | "form" | "other";

type Happening =
  | { type: "retracted"; reason: "frame" | "private" | "unseen" | "routed" }
  | { type: "viewed"; url: string; source: string; isFirst?: boolean; reached?: Reached }
  | { type: "typed"; url: string }
  | { type: "followed"; url: string; source: string }
  | { type: "opened"; key: string }
  | { type: "sought"; key: string }
  | { type: "putBack"; key: string };

interface SensedBlock {
  parent?: string;
  isFirst?: boolean;
  isSeenWhole?: boolean;
  focusSeconds?: number;
  indicators: Totals;
}

/** The keys of the blocks that a tap was in, and of those at its height. */
interface Tap {
  inside: string[];
  level: string[];
}

interface Measurements {
  amounts: Totals;
  blocks: Record<string, SensedBlock>;
  screensSeen: number;
  screens: number;
  screensSpared: number;
  leftBy?: Tap;
  paragraph?: Paragraph;
  isFinished?: boolean;
}

interface Layout {
  width: number;
  height: number;
  blocks: Record<string, { height: number; estimate: number }>;
}
