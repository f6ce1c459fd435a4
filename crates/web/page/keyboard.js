// Moving by keyboard within a board, a hand or a sheet. Each of those is `.roving`, and is one Tab stop.

const SPOTS = "[role=button], button";
const ARROWS = new Map([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, -1]],
  ["ArrowDown", [0, 1]],
]);

/** The spot of each group that last had the focus. @type {WeakMap<Element, Element>} */
const current = new WeakMap();

/** @param {Element} group */
function spotsOf(group) {
  return /** @type {(HTMLElement | SVGElement)[]} */ ([...group.querySelectorAll(SPOTS)]);
}

/**
 * Leaves one spot of each group in the order of Tab.
 * @param {Element} stage
 */
export function rove(stage) {
  for (const group of stage.querySelectorAll(".roving")) {
    const spots = spotsOf(group);
    const stop =
      spots.find((spot) => spot === current.get(group)) ?? group.querySelector(".open") ?? spots[0];
    for (const spot of spots) spot.setAttribute("tabindex", spot === stop ? "0" : "-1");
  }
}

/** @param {Element} element */
function middle(element) {
  const { x, y, width, height } = (element.querySelector(".reach") ?? element).getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/**
 * The nearest spot in a direction. One that is straight ahead counts as nearer.
 * @param {Element} from
 * @param {Element} group
 * @param {number[]} direction
 */
function neighbour(from, group, [right, down]) {
  const [x, y] = middle(from);
  const ahead = spotsOf(group).flatMap((spot) => {
    const [dx, dy] = [middle(spot)[0] - x, middle(spot)[1] - y];
    const [along, aside] = [dx * right + dy * down, dx * down + dy * right];
    // On hexagons two cells are equally near. The tie goes to the one in the same column of the grid.
    const distance = along + 2 * Math.abs(aside) - 0.1 * aside;
    return along > 1 ? [{ spot, distance }] : [];
  });
  return ahead.sort((one, other) => one.distance - other.distance)[0]?.spot;
}

/**
 * Lets the arrow keys move within each group, and Enter and Space click.
 * @param {HTMLElement} stage
 */
export function followKeys(stage) {
  stage.addEventListener("focusin", ({ target }) => {
    const group = target instanceof Element && target.closest(".roving");
    if (!group) return;
    current.set(group, target);
    rove(stage);
  });
  stage.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const group = target instanceof Element && target.closest(".roving");
    if (!group || event.defaultPrevented || event.altKey || event.metaKey) return;
    const direction = ARROWS.get(key);
    const isPress = (key === "Enter" || key === " ") && target instanceof SVGElement;
    if (direction || isPress) event.preventDefault();
    if (direction) neighbour(target, group, direction)?.focus();
    if (isPress) target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });
}
