// What a person sees in one frame. Proteus's elements are known only by `data-proteus-ui` and `data-proteus-fold`.
({ among, text, isPassage, frame }) => {
  const UI = "[data-proteus-ui]";
  const FOLD = "data-proteus-fold";
  const CONTROLS = "a[href],button,input,select,textarea,summary,[role=button]";
  const OFFERS = ["shortcut", "jump", "continue", "new"];
  const { offsetLeft, offsetTop, width, height, scale } = visualViewport;
  const floor = offsetTop + height;

  const roots = [document];
  for (const root of roots) for (const node of root.querySelectorAll("*")) node.shadowRoot && roots.push(node.shadowRoot);
  const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const box = (node) => node.getBoundingClientRect();
  const tidy = (words) => words.replace(/[\s\u200b]+/g, " ").trim();
  const lineage = (node) => (node ? [node, ...lineage(node.parentElement || node.getRootNode().host)] : []);
  const isOurs = (node) => lineage(node).some((one) => one.matches(`${UI},iframe[src*="//proteus.internal"]`));
  const isDrawn = (node) => node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const scrolls = (one) => /auto|scroll/.test(getComputedStyle(one).overflowY) && one.scrollHeight > one.clientHeight + 1;

  const topmost = (x, y) => {
    let node = document.elementFromPoint(x, y);
    for (let inner; (inner = node?.shadowRoot?.elementFromPoint(x, y)) && inner !== node; ) node = inner;
    return node;
  };
  // The middle of an element first, and then nearer its edges.
  const pointsOf = (node) =>
    [...node.getClientRects()]
      .filter((rect) => rect.width > 1 && rect.height > 1)
      .flatMap((rect) =>
        [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.2], [0.5, 0.8]].map(([across, down]) => [
          rect.x + rect.width * across,
          rect.y + Math.min(rect.height, 60) * down,
        ]),
      )
      .filter(([x, y]) => x >= offsetLeft && x < offsetLeft + width && y >= offsetTop && y < floor);
  const inWindow = (point) => point && [point[0] - offsetLeft, point[1] - offsetTop];
  const aim = (node) => inWindow(isDrawn(node) && pointsOf(node).find((point) => lineage(topmost(...point)).includes(node)));

  // A frame's content is seen only where the frame itself is on top.
  if (frame) {
    const { x, y, width: across } = box(frame.node);
    return frame.points.map((point) => {
      const [left, top] = point.map((length) => (length * across) / frame.width);
      return isDrawn(frame.node) && topmost(x + left, y + top) === frame.node && inWindow([x + left, y + top]);
    });
  }

  // The letters that are not clipped, with an ellipsis if some are.
  const legible = (node) => {
    const [walker, range] = [document.createTreeWalker(node, NodeFilter.SHOW_TEXT), new Range()];
    let [words, isCut] = ["", false];
    for (let part; (part = walker.nextNode()); words += " ") {
      if (!isDrawn(part.parentElement)) continue;
      const holders = lineage(part.parentElement).filter((one) => node.contains(one));
      const edges = holders.filter((one) => getComputedStyle(one).overflowX !== "visible").map(box);
      edges.push({ left: offsetLeft, right: offsetLeft + width, bottom: floor });
      for (let place = 0; place < part.length; place++) {
        range.setStart(part, place);
        range.setEnd(part, place + 1);
        const { left, right, top } = box(range);
        const fits = edges.every((edge) => left > edge.left - 1 && right < edge.right + 1 && top < edge.bottom - 4);
        if (fits || !part.data[place].trim()) words += part.data[place];
        else isCut = true;
      }
    }
    return tidy(words) + (isCut ? "…" : "");
  };

  // A sticky element that is only passing by can be scrolled clear.
  const isPinned = (node) => {
    const { position, top, bottom } = getComputedStyle(node);
    return position === "fixed" || (position === "sticky" && (bottom !== "auto" || box(node).top < parseFloat(top) + 2));
  };
  const covered = () => {
    const ours = all(`${UI},iframe`).filter((node) => isOurs(node) && isDrawn(node)).map(box);
    const meets = (one) => ours.some((it) => one.left < it.right && one.right > it.left && one.top < it.bottom && one.bottom > it.top);
    const isUnderOurs = (control, point) => {
      const above = lineage(topmost(...point));
      const beneath = document.elementsFromPoint(...point).find((node) => !above.includes(node) && !isOurs(node));
      return isOurs(above[0]) && control.contains(beneath);
    };
    return (ours[0] ? [...document.querySelectorAll(CONTROLS)] : [])
      .filter((node) => meets(box(node)) && !isOurs(node) && isDrawn(node) && lineage(node).some(isPinned))
      .filter((node) => pointsOf(node).some((point) => isUnderOurs(node, point)))
      .map((node) => tidy(node.innerText || node.ariaLabel || node.title || `${node.localName} ${node.className}`));
  };

  // The visitor knows the site, and so which way to scroll and which fold lies where the thing should be.
  const target = () => {
    const says = (node) => tidy(node.textContent).startsWith(text);
    const isLaidOut = (node) => {
      const { left, right, height: tall } = box(node);
      return tall > 1 && right > offsetLeft + 4 && left < offsetLeft + width - 4 && isDrawn(node);
    };
    const found = [...document.querySelectorAll(among)].filter((node) => !isOurs(node) && says(node) && isLaidOut(node));
    const exact = found.filter((node) => tidy(node.textContent) === text);
    const best = (exact[0] ? exact : found).sort((one, other) => box(one).top - box(other).top);
    const foldOf = (node) => lineage(node).findLast((one) => one.hasAttribute(FOLD));
    const wanted = best.find((node) => !foldOf(node) && aim(node)) || best.find((node) => !foldOf(node)) || best[0];
    if (!wanted) return null;
    const fold = foldOf(wanted);
    const node = fold || wanted;
    const { top, bottom, left } = box(node);
    const pane = lineage(node).slice(1, -2).find(scrolls);
    const view = pane ? box(pane) : { top: offsetTop, bottom: floor, left: offsetLeft, right: offsetLeft + width };
    const [first, last] = [Math.max(view.top, offsetTop), Math.min(view.bottom, floor)];
    // A passage is brought high enough to read on, and a link just into view.
    const below = isPassage && !fold ? top - first - (last - first) / 3 : Math.min(bottom, top + 44) - last;
    return {
      point: aim(node) || null,
      fold: fold?.getAttribute(FOLD) ?? null,
      corner: inWindow([left, top]),
      distance: top < first ? top - first - 80 : Math.max(below, 0),
      grip: inWindow([(view.left + view.right) / 2, (first + last) / 2]),
    };
  };

  // The sheet's list of sections may run on below its edge.
  const sheet = () => {
    const last = all("[data-proteus-ui=sheet] a[data-proteus-ui=jump]").filter(isDrawn).at(-1);
    const pane = lineage(last).find(scrolls);
    if (!pane) return null;
    const { x, y, width: across, height: tall, bottom } = box(pane);
    const hidden = Math.round(Math.max(box(last).bottom - Math.min(bottom, floor), 0));
    return { point: [x + across / 2, y + tall / 2], hidden };
  };

  const shown = (nodes) => nodes.map((node) => [node, aim(node)]).filter(([, point]) => point);
  const isUnderWay = ({ playState, effect }) => playState === "running" && effect.getComputedTiming().endTime < 2000;
  const folds = all(`[${FOLD}]`);
  const neighbours = among && !text ? shown([...document.querySelectorAll(among)]) : [];
  return {
    url: location.href,
    load: performance.timeOrigin,
    isStill: document.readyState === "complete" && !document.getAnimations().some(isUnderWay),
    size: [document.documentElement.scrollHeight, document.body?.textContent.length],
    width: innerWidth,
    height,
    scale,
    target: among ? target() : null,
    links: neighbours.map(([node, point]) => ({ url: node.href, point })),
    offers: shown(all(`a${UI}`).filter((node) => OFFERS.includes(node.dataset.proteusUi))).map(([node, point]) => ({
      kind: node.dataset.proteusUi,
      label: legible(node),
      url: node.href,
      point,
    })),
    handle: shown(all("[data-proteus-ui=handle]"))[0]?.[1] ?? null,
    sheet: sheet(),
    isSheetOpen: shown(all("[data-proteus-ui=sheet]")).length > 0,
    isBusy: all(`${UI}[aria-busy]`).length > 0,
    isFolded: folds.length > 0,
    folds: shown(folds).map(([node]) => ({
      label: node.getAttribute(FOLD),
      holds: tidy(node.textContent).slice(0, 160),
    })),
    covered: covered(),
  };
}
