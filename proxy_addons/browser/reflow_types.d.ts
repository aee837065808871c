// Reflow, which only the script for pages made for desktops has.

interface Served {
  /** What the visitor has chosen for the site. Without a choice, the page's check decides. */
  reflow?: boolean | null;
}

/** What the rest of the script may ask of it. */
interface Reflow {
  /** Whether the page is kept from painting until it has been laid out. */
  isWaiting(): boolean;
  /** Undefined if the page has turned out to be made for phones. */
  isInForce(): boolean | undefined;
  /** Carries out what the visitor has chosen, even in plain view. */
  set(isOn: boolean): void;
}

interface Area {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** An element as it is laid out at a desktop's width. */
interface Surveyed {
  element: HTMLElement;
  style: CSSStyleDeclaration;
  display: string;
  rect: DOMRect;
  parent: Surveyed | undefined;
  /** Those that can be seen. */
  children: Surveyed[];
  /** Its own text nodes that hold more than space. */
  texts: Text[];
  /** The characters in it and below it, and those of them outside links. */
  chars: number;
  prose: number;
  /** The width of the widest picture or control in it. */
  widest: number;
  /** The area that its words, pictures and controls take, if it has any. */
  ink: Area | undefined;
  isAbsolute: boolean;
  isFloat: boolean;
  /** Whether it is, or is in, a dialog, a menu or a notice that is meant to lie over the page. */
  isOverlaid: boolean;
}

interface Rules {
  /** The declarations that each element gets. */
  declared: Map<HTMLElement, string>;
  /** The side columns, to be folded. */
  sides: Surveyed[];
  /** Those that must scroll sideways if they turn out too wide. */
  rigid: Surveyed[];
}
