// What passes between the two halves of the dock: dock.js in the page, and dock_frame.js in the frame.

/** One page view, as the dock needs it. */
interface DockView {
  /** The origin that serves the frame. */
  to: string;
  ticket?: string;
  url?: string;
  /** Whether the frame has anything for the row. What that is, the page is never told. */
  offers?: boolean;
  /** Those offers, encrypted for the frame. */
  sealed?: string;
  landing?: Landing;
  /** False if the visitor has hidden the handle. */
  handle?: boolean;
  /** Only in a file that `proteus personalize` wrote, which has no proxy to ask. */
  shortcuts?: Offer[];
}

/** One page view, as the frame has it. The token is for its choices, and never leaves the frame's origin. */
interface FrameView {
  ticket: string;
  url: string;
  sealed?: string;
  /** Whether the visitor has been taken to where they stopped reading, so that this is no offer any more. */
  isContinued?: boolean;
  token?: string;
}

interface Offer {
  /** Its `data-proteus-ui`. */
  kind: string;
  label: string;
  href: string;
  /** The block that a jump link leads to. */
  key?: string;
  /** Whether a tap has to be told to the proxy, which knows where on its page it ends. */
  lands?: boolean;
}

/** The frame is a part of the row, the sheet over the whole window, or the panel for pointing at a block. */
type DockMode = "row" | "sheet" | "pointing";

/** How one block is to be from now on. */
interface BlockEdits {
  key: string;
  fold: Fold | null;
  rise: Rise | null;
}

interface PageState {
  mode: DockMode;
  dir: string;
  jumps: Offer[];
  /** The keys of the blocks whose edits are in force. */
  edited: string[];
  isOriginal: boolean;
  /** Whether a password or card field shows. */
  asksForSecret?: boolean;
  /** Undefined unless the page was made only for desktops. */
  isReflowed?: boolean;
}

/** The site's scripts can send these too, so none of them makes a choice or has an answer that names a page. */
type ToFrame = ({ type: "view" } & FrameView) | ({ type: "state" } & PageState) | { type: "pointed"; keys: string[] };

type ToPage =
  | { type: "offers"; hasOffers: boolean }
  | { type: "mode"; mode: DockMode; isByKey?: boolean }
  | { type: "go"; url: string }
  | { type: "land"; landing: Landing }
  | { type: "jump" | "outline"; key: string }
  | { type: "edit"; block: BlockEdits }
  | { type: "handle"; isShown: boolean }
  | { type: "reflow"; isOn: boolean }
  | { type: "loaded" | "original" | "reload" };

/** What proxy_addons/web/dock.py answers to the frame. */
interface DockAnswer {
  html: string;
  offers: Offer[];
  hasHandle: boolean;
  backsOff: boolean;
  block: BlockEdits | null;
  /** The key of the block that is pointed at. */
  pointed: string;
}
