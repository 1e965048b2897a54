// A version's tree as linked nodes. A large one is fetched in parts, as they are opened.

import { get, versionPath } from "../common/api.js";
import { withUnit } from "../common/format.js";

// What one reply should hold at most. A dataset's node has a probability for each class.
const MOST_FIGURES = 100_000;
const FIGURES_OF_A_NODE = 10;
const BRANCHES_OF_A_NUMBER = 4;
const ROUGH_DIGITS = 6;

/** A branch in words. Thresholds are rounded unless `exact`. */
export function conditionText({ outcomes, above, at_most: atMost }, unit, exact) {
  if (outcomes) return outcomes.join(" or ");
  const shown = (value) => (exact ? value : Number(value.toPrecision(ROUGH_DIGITS)));
  const parts = [
    above != null && `above ${shown(above)}`,
    atMost != null && `up to ${shown(atMost)}`,
  ].filter(Boolean);
  return parts.length ? withUnit(parts.join(", "), unit) : "any value";
}

/** The nodes from the root down to this one. */
export function ancestry(node) {
  const line = [];
  for (let step = node; step; step = step.parent) line.push(step);
  return line.reverse();
}

/** What is left of a branch for the cases that took an `earlier` one on its feature, or null. */
function narrowed(branch, earlier) {
  if (!earlier) return branch;
  if (branch.outcomes) {
    const left = new Set(earlier.outcomes);
    const outcomes = branch.outcomes.filter((outcome) => left.has(outcome));
    return outcomes.length ? { outcomes } : null;
  }
  const above = Math.max(branch.above ?? -Infinity, earlier.above ?? -Infinity);
  const atMost = Math.min(branch.at_most ?? Infinity, earlier.at_most ?? Infinity);
  const end = (value) => (Number.isFinite(value) ? value : null);
  return above < atMost ? { above: end(above), at_most: end(atMost) } : null;
}

/** Splits of one feature in a row are shown as one question, with all their branches. */
function childrenAmong(byId, parent) {
  const beyond = (node, earlier) =>
    node.branches.flatMap((whole) => {
      const [child, branch] = [byId.get(whole.node), narrowed(whole, earlier)];
      if (!branch) return [];
      const splitsAgain = child.branches && child.feature === parent.feature;
      return splitsAgain ? beyond(child, branch) : [{ ...child, branch, parent }];
    });
  const lastAnswer = ancestry(parent).findLast((step) => step.parent?.feature === parent.feature);
  return beyond(parent, lastAnswer?.branch);
}

export async function loadTree(version) {
  const { problem, report } = version;
  const mostNodes = MOST_FIGURES / (FIGURES_OF_A_NODE + problem.classes.length);
  const widest = Math.max(
    2,
    ...problem.features.map(({ outcomes }) => outcomes?.length ?? BRANCHES_OF_A_NUMBER),
  );
  const depth =
    report.size.nodes > mostNodes
      ? Math.max(1, Math.floor(Math.log(mostNodes) / Math.log(widest)))
      : null;

  async function load(top) {
    const { nodes } = await get(`${versionPath(version)}/tree`, { node: top.id, depth });
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const waiting = [Object.assign(top, byId.get(top.id))];
    for (const parent of waiting) {
      parent.children = parent.branches && childrenAmong(byId, parent);
      waiting.push(...(parent.children ?? []));
    }
    return top;
  }

  return {
    root: await load({ id: 0 }),
    childrenOf: async (node) => node.children ?? (await load(node)).children,
  };
}

export const asks = (node) => node.kind === "ask" || node.kind === "cut";
export const asksAgain = (node) =>
  ancestry(node)
    .slice(0, -1)
    .some(({ feature }) => feature === node.feature);
