// An interview: one question at a time, until a decision.

import { get, path, versionPath } from "../lib/api.js";
import { fill, focusOn, h } from "../lib/dom.js";
import { amount, percent, withUnit } from "../lib/format.js";
import { mayBuild } from "../lib/session.js";
import { largestFirst, shareBars } from "../parts/charts.js";
import { button, field, guarded, select } from "../parts/controls.js";
import { ALL_MODELS, badge, card, disclosure, heading, notes, notice, trailTo } from "../parts/page.js";
import { answerControls } from "./answer.js";
import { conversation, priceOf } from "./conversation.js";
import { cautions, reasons } from "./reasons.js";
import { askToSave } from "./save.js";

const STOPPED = {
  not_worth_measuring: "No further test was found to be worth its price.",
  nothing_left: "There is nothing left to measure.",
  unavailable: "It would have asked for more, if every test could be measured.",
  unseen_branch: "No past case had these answers, so treat this with care.",
  rejected: "The answers do not single out one class.",
};

export const valueText = (value, feature) => (value === undefined ? "Not measured" : withUnit(value, feature.unit));

function likelihoods({ probabilities, provisional, status }) {
  const soFar = status === "ask" && h("p.hint.ruled", "Best decision if you had to stop now: ", h("strong", provisional));
  return card("How likely each is", null, shareBars("Probabilities", largestFirst(probabilities), 6), soFar);
}

function verdict({ decision, reason, probabilities }, problem) {
  const [[likeliest, share]] = largestFirst(probabilities);
  const described = [...problem.classes, ...(problem.extra_decisions ?? [])].find(({ name }) => name === decision);
  const unlikely = `The likeliest class is ${likeliest} (${percent(share)}). The decision also weighs what each mistake would cost.`;
  return [
    h("div", h("p.eyebrow", "Suggested decision"), h("h2.verdict", h("span.unseen", "Suggested decision: "), decision), h("p.lead", described?.description)),
    h("p", STOPPED[reason]),
    likeliest !== decision && notice("info", null, unlikely),
  ];
}

export async function interviewPage(address) {
  const [model, version] = await Promise.all([get(path`/models/${address.model}`), get(versionPath(address))]);
  const { problem } = version;
  const features = new Map(problem.features.map((feature) => [feature.name, feature]));
  const talk = conversation(version);
  const [stage, side, faults] = [h("div.stack.sections"), h("div.stack.sections"), h("div")];
  let [whyOpen, saved] = [false, false];

  const move = guarded(faults, async (entriesThen) => {
    await talk.moveTo(entriesThen());
    saved = false;
    draw();
  });
  const add = (entry) => move(() => [...talk.entries, entry()]);
  const backTo = (place) => move(() => talk.entries.slice(0, place));
  const single = (act) => ({ detail }) => detail < 2 && act();
  const back = () => talk.entries.length > 0 && !saved && button("Back", single(() => backTo(-1)));

  function question(ask) {
    const feature = features.get(ask.feature);
    const answer = (read) => add(() => ({ feature: feature.name, value: read(), cost: priceOf(ask, feature, read()) }));
    const skip = button("Can’t measure this", single(() => add(() => ({ feature: feature.name }))));
    const price = ask.cost ? `Price ${amount(ask.cost)}` : "No charge";
    return [
      h("div.spread", h("p.eyebrow", `Question ${talk.entries.length + 1}`), badge(feature.outcome_costs ? `${price}, or more for some results` : price, "info")),
      h("div", h("h2.question", feature.question ?? feature.name), h("p.lead", feature.description)),
      answerControls(feature, answer),
      faults,
      h("div.actions.ruled", back(), skip),
    ];
  }

  function conclusion(reply) {
    function onSaved() {
      saved = true;
      draw();
    }
    const save = saved ? badge("Saved", "good") : button("Save this case", () => askToSave(version, talk.entries, onSaved));
    const again = button("New interview", single(() => backTo(0)), ".primary");
    return [verdict(reply, problem), faults, h("div.spread.ruled", h("div.actions", back(), save), again)];
  }

  function volunteer() {
    const unknown = [...features.keys()].filter((name) => !talk.entries.some(({ feature }) => feature === name));
    if (!unknown.length || saved) return null;
    const place = h("div");
    function offer({ target: { value: feature } }) {
      fill(place, feature && answerControls(features.get(feature), (read) => add(() => ({ feature, value: read() })), "Add"));
    }
    return disclosure("Add a result you already have", field("Test", select([["", "Choose"], ...unknown], "", { onchange: offer })), place);
  }

  function answers() {
    const entry = ({ feature, value }, place) =>
      h("li", h("span.verb", feature), h("strong", valueText(value, features.get(feature))), !saved && button("Change", single(() => backTo(place)), ".plain", { "aria-label": `Go back to ${feature}` }));
    const spent = talk.entries.reduce((total, { cost = 0 }) => total + cost, 0);
    const list = [h("ol.answers", talk.entries.map(entry)), h("p.spread.ruled", h("span.verb", "Spent on tests"), h("strong", amount(spent)))];
    return card("Answers so far", talk.entries.length ? null : "None yet. They are not stored unless you save the case.", talk.entries.length > 0 && list, volunteer());
  }

  function draw() {
    const { reply } = talk;
    const why = disclosure(reply.ask ? "Why this question?" : "Why this decision?", reasons(reply));
    why.open = whyOpen;
    why.addEventListener("toggle", () => (whyOpen = why.open));
    const warnings = notes("caution", "Take care", cautions(reply));
    if (warnings) warnings.role = "alert";
    fill(stage, h("section.card.stage", warnings, reply.ask ? question(reply.ask) : conclusion(reply)), h("div.card", why));
    fill(side, likelihoods(reply), answers());
    const [title, input] = [stage.querySelector("h2"), stage.querySelector(".answer :is(input, select)")];
    if (input) input.ariaLabelledByElements = [title, stage.querySelector(".answer label")];
    if (stage.isConnected) focusOn(input ?? title);
  }

  await talk.moveTo([]);
  draw();
  const isLive = model.aliases.live === version.version;
  const title = [`${model.name} `, badge(`Version ${version.version}${isLive ? "" : ", not live"}`, isLive ? "quiet" : "caution")];
  return [heading(title, { trail: mayBuild() ? trailTo(model.name) : [ALL_MODELS], lead: problem.description }), h("div.beside", stage, side)];
}
